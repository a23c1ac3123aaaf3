import type OpenAI from 'openai';
import { ModelError } from '../errors.ts';
import { failureInside, failureOf, type Server } from './failures.ts';

export interface ConnectionOptions {
  model: string;
  url: string;
  key: string | undefined;
  keySetting: string;
  headers: Record<string, string>;
  timeoutMs: number;
}

export interface Connection {
  server: Server;
  /** Makes one request. Whatever goes wrong is a `ModelError`, except an abort by the caller. */
  request(
    signal: AbortSignal | undefined,
    send: (client: OpenAI, options: { signal: AbortSignal }) => Promise<unknown>,
  ): Promise<object>;
}

function rootCause(error: unknown): string {
  const { cause, code } = error as { cause?: unknown; code?: unknown };
  if (typeof code === 'string') return code;
  return cause ? rootCause(cause) : error instanceof SyntaxError ? 'the answer is not JSON' : 'the connection failed';
}

async function openClient({ url, key, headers, timeoutMs }: ConnectionOptions): Promise<OpenAI> {
  const { default: Client } = await import('openai');
  class Verbatim extends Client {
    // The SDK keeps only a body's `error`, and vLLM's errors have none.
    protected override makeStatusError(
      status: number,
      body: object,
      text: string | undefined,
      answered: Headers,
    ): InstanceType<typeof Client.APIError> {
      return super.makeStatusError(status, body && 'error' in body ? body : { error: body ?? text }, text, answered);
    }
  }
  const inherited = [...(process.env.OPENAI_CUSTOM_HEADERS ?? '').matchAll(/^\s*([\w-]+)\s*:/gm)].map(([, name]) => [
    name,
    null,
  ]);
  // Each option is given, so that the SDK never sends what it finds in OPENAI_ variables to another server.
  return new Verbatim({
    baseURL: url,
    apiKey: key ?? 'none',
    organization: null,
    project: null,
    defaultHeaders: { ...Object.fromEntries(inherited), Authorization: key ? `Bearer ${key}` : null, ...headers },
    maxRetries: 0,
    timeout: 2 * timeoutMs,
    logLevel: 'off',
  });
}

export function connect(options: ConnectionOptions): Connection {
  const { model, url, key, keySetting, headers, timeoutMs } = options;
  const secrets = [key ?? '', ...Object.values(headers)].filter((secret) => secret.length >= 4);
  const server: Server = { model, origin: new URL(url).origin, keySetting, secrets };
  let client: Promise<OpenAI> | undefined;

  function named(error: unknown, timedOut: boolean): ModelError {
    if (timedOut)
      return new ModelError('model_timeout', `${server.origin} gave no answer within ${timeoutMs / 1000} s.`);
    const refusal = error as { status?: number; error: unknown; headers?: Headers };
    if (refusal.status) return failureOf({ ...refusal, status: refusal.status }, server);
    return new ModelError(
      'model_unavailable',
      `Cannot reach ${server.origin}: ${rootCause(error)}. Check that it is running.`,
    );
  }

  return {
    server,
    async request(signal, send) {
      client ??= openClient(options);
      const opened = await client;
      signal?.throwIfAborted();
      // The SDK's own timeout ends at the headers. This one covers the body too.
      const call = new AbortController();
      const abort = (): void => call.abort();
      const timer = setTimeout(abort, timeoutMs);
      signal?.addEventListener('abort', abort);
      const answer = await send(opened, { signal: call.signal })
        .catch((error: unknown) => {
          signal?.throwIfAborted();
          throw named(error, call.signal.aborted);
        })
        .finally(() => {
          clearTimeout(timer);
          signal?.removeEventListener('abort', abort);
        });
      if (answer === null || typeof answer !== 'object') {
        throw new ModelError(
          'model_unavailable',
          `${server.origin} did not answer in JSON. Check the base URL, which usually ends in /v1.`,
        );
      }
      if ('error' in answer && answer.error) throw failureInside(answer.error, server);
      return answer;
    },
  };
}
