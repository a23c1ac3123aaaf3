import { errorFrom, KithApiError } from './errors.ts';
import { isConditional, pause, retryWait, withClientIds } from './retries.ts';

export interface ClientOptions {
  url: string;
  /** A key, or a user's token. */
  apiKey?: string | undefined;
  /** Gives a new token: for the first request if there is no `apiKey`, and after each 401. */
  getToken?: (() => string | Promise<string>) | undefined;
  /** How many times a request that is safe to repeat is retried. The default is 3. */
  retries?: number | undefined;
  /** The time limit of each try. The default is 60,000. */
  timeoutMs?: number | undefined;
  fetch?: typeof fetch | undefined;
}

export interface Outgoing {
  query?: object | undefined;
  body?: unknown;
  ifMatch?: number | undefined;
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
}

type Read<T> = (response: Response) => T | Promise<T>;

/** A stream can be read only once, so a request that has one is never sent again. */
const isStream = (body: unknown): boolean => body instanceof ReadableStream || Symbol.asyncIterator in Object(body);

const isFile = (body: unknown): body is NonNullable<RequestInit['body']> =>
  body instanceof Blob || body instanceof ArrayBuffer || ArrayBuffer.isView(body) || isStream(body);

const queryText = (value: unknown): string => (value instanceof Date ? value.toISOString() : String(value));

function targetOf(path: string, request: Outgoing): string {
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = String(Reflect.get(request, name) ?? '');
    // URL parsing removes these segments, so the request would go to another route.
    if (/^\.{0,2}$/.test(value)) throw new TypeError(`${path} needs \`${name}\`, which cannot be empty, "." or "..".`);
    return encodeURIComponent(value);
  });
  const given = Object.entries(request.query ?? {}).filter(([, value]) => value !== undefined && value !== null);
  const search = new URLSearchParams(
    given.map(([name, value]): [string, string] => [name, queryText(value)]),
  ).toString();
  return search ? `${filled}?${search}` : filled;
}

/** Sends requests to one gateway, and handles their credential, time limit and retries. */
export class Transport {
  readonly #options: ClientOptions;
  #credential: Promise<string> | undefined;

  constructor(options: ClientOptions) {
    if (typeof options?.url !== 'string') throw new TypeError('KithClient needs the `url` of a gateway.');
    if (options.apiKey === undefined && !options.getToken)
      throw new TypeError('KithClient needs `apiKey` or `getToken`.');
    this.#options = options;
    if (options.apiKey !== undefined) this.#credential = Promise.resolve(options.apiKey);
  }

  /** Returns the credential, or fetches a new one if it was `refused`. Requests that fail together share one fetch. */
  #authorize(refused?: Promise<string>): Promise<string> {
    if (this.#credential && this.#credential !== refused) return this.#credential;
    const fresh = Promise.resolve().then(async () => (await this.#options.getToken?.()) ?? '');
    this.#credential = fresh;
    fresh.catch(() => {
      if (this.#credential === fresh) this.#credential = undefined;
    });
    return fresh;
  }

  async #attempt<T>(
    method: string,
    target: string,
    { body, ifMatch, signal, timeoutMs = this.#options.timeoutMs ?? 60_000 }: Outgoing,
    key: string,
    read: Read<T>,
  ): Promise<T> {
    const { url, fetch: send = fetch } = this.#options;
    const headers: Record<string, string> = { authorization: `Bearer ${key.trim()}` };
    if (body !== undefined) headers['content-type'] = isFile(body) ? 'application/octet-stream' : 'application/json';
    if (ifMatch !== undefined) headers['if-match'] = `"${ifMatch}"`;
    const payload = body === undefined ? null : isFile(body) ? body : JSON.stringify(body);
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), timeoutMs);
    try {
      const response = await send(url.replace(/\/+$/, '') + target, {
        method: method.toUpperCase(),
        headers,
        body: payload,
        ...(isStream(body) && { duplex: 'half' }),
        signal: signal ? AbortSignal.any([signal, timeout.signal]) : timeout.signal,
      });
      if (!response.ok) throw await errorFrom(response, url);
      return await read(response);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof KithApiError) throw error;
      const [code, detail] = timeout.signal.aborted
        ? ['timeout', `Kith at ${url} did not answer within ${timeoutMs} ms.`]
        : ['unreachable', `Cannot reach Kith at ${url}. Check that it is running.`];
      throw Object.assign(new KithApiError({ status: 0, code, detail }), { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  /** Gives what `read` makes of a successful response, or throws `KithApiError`. */
  async exchange<T>(method: string, path: string, request: Outgoing, read: Read<T>): Promise<T> {
    const { retries: maxRetries = 3, getToken } = this.#options;
    const target = targetOf(path, request);
    const { body, safe: repeatable } = withClientIds(method, path, request.body);
    const safe = repeatable && !isConditional(request);
    const { ifMatch, signal, timeoutMs } = request;
    let refused: Promise<string> | undefined;
    for (let retries = 0; ; ) {
      const credential = this.#authorize(refused);
      const key = await credential;
      try {
        return await this.#attempt(method, target, { body, ifMatch, signal, timeoutMs }, key, read);
      } catch (error) {
        if (!(error instanceof KithApiError)) throw error;
        if (isStream(body)) {
          if (error.status === 401 && getToken) this.#authorize(credential);
          throw error;
        }
        if (error.status === 401 && getToken && !refused) {
          refused = credential;
          continue;
        }
        const wait = retries < maxRetries ? retryWait(error, { safe, retries: retries++ }) : null;
        if (wait === null) throw error;
        await pause(wait, signal);
      }
    }
  }
}
