import { VERSION } from '@kith/contracts';
import { ModelError } from '../errors.ts';
import { parseExact } from '../structured/extract.ts';
import { failureInside, failureOf, type Refusal, type Server } from './failures.ts';

export interface ConnectionOptions {
  model: string;
  url: string;
  key: string | undefined;
  keySetting: string;
  headers: Record<string, string>;
  timeoutMs: number;
}

type Path = 'chat/completions' | 'embeddings' | 'images/generations' | 'models';

export interface Connection {
  server: Server;
  /** Posts JSON to a path of the API. Whatever goes wrong is a `ModelError`, except an abort by the caller. */
  request(path: Path, body: object | null, signal: AbortSignal | undefined): Promise<object>;
}

function rootCause(error: unknown): string {
  const { cause, code } = error as { cause?: unknown; code?: unknown };
  if (typeof code === 'string') return code;
  return cause ? rootCause(cause) : 'the connection failed';
}

interface Answer {
  status: number;
  headers: Refusal['headers'];
  text: string;
}

let undici: Promise<typeof import('undici')> | undefined;

/** A provider's SDK and `fetch` would double what a call costs, and Kith does its own retries and error names. */
async function post(url: URL, sent: Record<string, string>, body: object | null, signal: AbortSignal): Promise<Answer> {
  undici ??= import('undici');
  const options = {
    method: body ? 'POST' : 'GET',
    headers: sent,
    body: body && JSON.stringify(body),
    signal,
    headersTimeout: 0,
    bodyTimeout: 0,
  };
  const { statusCode: status, headers, body: answer } = await (await undici).request(url, options);
  return { status, headers, text: await answer.text() };
}

function read({ status, headers, text }: Answer, server: Server): object {
  const [body = text] = parseExact(text);
  const isObject = typeof body === 'object' && body !== null;
  if (status >= 300 && status < 400)
    throw new ModelError(
      'model_not_found',
      `${server.origin} answered with a redirect. Set the base URL to the address that it leads to.`,
    );
  // vLLM's errors are the whole body.
  if (status >= 400)
    throw failureOf({ status, headers, error: isObject && 'error' in body ? body.error : body }, server);
  if (!isObject) {
    throw new ModelError(
      'model_unavailable',
      `${server.origin} did not answer in JSON. Check the base URL, which usually ends in /v1.`,
    );
  }
  if ('error' in body && body.error) throw failureInside(body.error, server);
  return body;
}

/** The base URL's query is kept. */
function addressOf(base: string, path: Path): URL {
  const address = new URL(base);
  address.pathname = `${address.pathname.replace(/\/+$/, '')}/${path}`;
  return address;
}

export function connect(options: ConnectionOptions): Connection {
  const { model, url, key, keySetting, headers, timeoutMs } = options;
  const secrets = [key ?? '', ...Object.values(headers)].filter((secret) => secret.length >= 4);
  const server: Server = { model, origin: new URL(url).origin, keySetting, secrets };
  const sent = {
    'content-type': 'application/json',
    accept: 'application/json',
    'user-agent': `Kith/${VERSION}`,
    ...(key ? { authorization: `Bearer ${key}` } : {}),
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
  };
  const addresses = new Map<Path, URL>();

  async function request(path: Path, body: object | null, signal: AbortSignal | undefined): Promise<object> {
    signal?.throwIfAborted();
    const address = addresses.get(path) ?? addressOf(url, path);
    addresses.set(path, address);
    const call = new AbortController();
    const abort = (): void => call.abort();
    const timer = setTimeout(abort, timeoutMs);
    signal?.addEventListener('abort', abort);
    // An abort does not end a request that is still connecting, so it answers by itself.
    const aborted = new Promise<never>((_, reject) => call.signal.addEventListener('abort', reject));
    const answer = await Promise.race([post(address, sent, body, call.signal), aborted])
      .catch((error: unknown) => {
        signal?.throwIfAborted();
        throw call.signal.aborted
          ? new ModelError('model_timeout', `${server.origin} gave no answer within ${timeoutMs / 1000} s.`)
          : new ModelError(
              'model_unavailable',
              `Cannot reach ${server.origin}: ${rootCause(error)}. Check that it is running.`,
            );
      })
      .finally(() => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', abort);
      });
    return read(answer, server);
  }
  return { server, request };
}
