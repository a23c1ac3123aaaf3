import type { KithEvent, Written } from '@kith/contracts';
import { createParser } from 'eventsource-parser';
import { type ClientOptions, exchange, KithApiError } from './transport.ts';

export type StreamOptions = Written<'streamEvents', 'query'> & {
  signal?: AbortSignal;
  /** Called with true each time the stream opens, and with false when it is lost. */
  onConnection?(open: boolean): void;
};

const RECONNECT_MS = 1000;

/** Follows the event log, and resumes after a lost connection with no gap and no repeat. It ends on abort. */
export async function* streamEvents(
  client: ClientOptions,
  { signal, onConnection, ...query }: StreamOptions,
): AsyncGenerator<KithEvent> {
  while (!signal?.aborted) {
    const arrived: { id: string | undefined; data: string }[] = [];
    const parser = createParser({ onEvent: ({ id, data }) => arrived.push({ id, data }) });
    let reader: ReadableStreamDefaultReader<string> | undefined;
    try {
      const response = await exchange(client, 'get', '/v1/events/stream', { query, signal });
      query.cursor ??= response.headers.get('kith-cursor') ?? undefined;
      reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      onConnection?.(true);
      for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
        parser.feed(chunk.value);
        for (const { id, data } of arrived.splice(0)) {
          query.cursor = id;
          yield JSON.parse(data);
        }
      }
    } catch (error) {
      if (error instanceof KithApiError && error.status >= 400 && error.status < 500 && error.status !== 429)
        throw error;
    } finally {
      await reader?.cancel().catch(() => {});
    }
    if (signal?.aborted) return;
    if (reader) onConnection?.(false);
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}
