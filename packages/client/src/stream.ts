import type { KithEvent, Written } from '@kith/contracts';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { KithApiError } from './errors.ts';
import { pause } from './retries.ts';
import type { Transport } from './transport.ts';

export type StreamOptions = Written<'streamEvents', 'query'> & {
  signal?: AbortSignal | undefined;
  /** Called with true each time the stream opens, and with false when it is lost. */
  onConnection?(open: boolean): void;
  /**
   * Called when the stream opens, after each event has been handled, and on each heartbeat. Store the cursor to resume
   * after a restart.
   */
  onCursor?(cursor: string): void;
};

const RECONNECT_MS = 1000;
/** The gateway writes every 15 s, so a connection that is quiet for this long is dead. */
const SILENCE_MS = 45_000;

/** Yields the messages of one connection, and returns when that connection ends for any reason. */
async function* messagesIn(response: Response, signal: AbortSignal | undefined): AsyncGenerator<EventSourceMessage> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  const cancel = (): Promise<void> | undefined => reader?.cancel().catch(() => {});
  const arrived: EventSourceMessage[] = [];
  const parser = createParser({
    onEvent: (message) => arrived.push(message),
    onComment: (comment) => arrived.push({ id: /^alive (\d+)$/.exec(comment)?.[1], data: '' }),
  });
  signal?.addEventListener('abort', cancel);
  try {
    while (!signal?.aborted) {
      const timer = setTimeout(cancel, SILENCE_MS);
      const chunk = await reader?.read().catch(() => undefined);
      clearTimeout(timer);
      if (!chunk || chunk.done) return;
      parser.feed(chunk.value);
      for (const message of arrived.splice(0)) if (!signal?.aborted) yield message;
    }
  } finally {
    signal?.removeEventListener('abort', cancel);
    await cancel();
  }
}

const isFinal = (error: unknown): boolean =>
  error instanceof KithApiError && error.status >= 400 && error.status < 500 && ![408, 429].includes(error.status);

/** Follows the event log, and resumes after a lost connection with no gap and no repeat. It ends on abort. */
export async function* streamEvents(
  transport: Transport,
  { signal, onConnection, onCursor, ...query }: StreamOptions,
): AsyncGenerator<KithEvent> {
  while (!signal?.aborted) {
    const response = await transport
      .exchange('get', '/v1/events/stream', { query, signal }, (opened) => opened)
      .catch((error: unknown) => (isFinal(error) ? Promise.reject(error) : undefined));
    if (response) {
      query.cursor ??= response.headers.get('kith-cursor') ?? undefined;
      onConnection?.(true);
      if (query.cursor) onCursor?.(query.cursor);
      for await (const { id, data } of messagesIn(response, signal)) {
        query.cursor = id ?? query.cursor;
        if (data) yield JSON.parse(data);
        if (id) onCursor?.(id);
      }
      if (!signal?.aborted) onConnection?.(false);
    }
    await pause(RECONNECT_MS, signal);
  }
}
