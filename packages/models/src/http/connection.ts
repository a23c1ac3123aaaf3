import { ModelError } from '../errors.ts';
import { parseExact } from '../structured/extract.ts';
import { failureInside, failureOf, redacted, type Server } from './failures.ts';
import { mayUseProxy, type ProxySettings } from './proxy.ts';

/** An endpoint says where a model is and how to connect to it. */
export interface Endpoint<Name = string | undefined> {
  /** The model is undefined for a call that concerns no single model, such as listing them. */
  model: Name;
  url: string;
  key: string | undefined;
  keySetting: string;
  headers: Record<string, string>;
  timeoutMs: number;
  proxy: ProxySettings;
}

type SdkCall<Client> = (client: Client, options: { signal: AbortSignal }) => { asResponse(): Promise<Response> };

export interface Connection<Client, Name = string> {
  server: Server<Name>;
  /**
   * Makes one call with an SDK, and returns the JSON answer. Every failure except the caller's abort is a `ModelError`.
   */
  call(send: SdkCall<Client>, signal?: AbortSignal): Promise<object>;
  /** Makes one call in the same way, and returns the answer's body as it came. */
  callForBytes(send: SdkCall<Client>, signal?: AbortSignal): Promise<Uint8Array>;
}

/** The errors of both SDKs have these fields. Only an error for an HTTP answer has a status. */
interface SdkError extends Error {
  status?: number;
  error?: unknown;
  headers?: Headers;
  code?: unknown;
  errors?: unknown[];
}

function rootCause({ errors, cause = errors?.[0], code, message }: SdkError): string {
  if (typeof code === 'string' && !code.startsWith('UND_')) return code;
  return cause instanceof Error ? rootCause(cause) : message.replace(/\.$/, '');
}

/** Reads JSON whatever the content type says, which the SDKs do not. */
function parseAnswer(bytes: Uint8Array, server: Server): object {
  const [body] = parseExact(new TextDecoder().decode(bytes));
  if (typeof body !== 'object' || body === null) {
    throw new ModelError(
      'model_unavailable',
      `${server.origin} did not answer in JSON. Check the base URL, which usually ends in /v1.`,
    );
  }
  if ('error' in body && body.error) throw failureInside(body.error, server);
  return body;
}

/** Creates a connection whose SDK is loaded by the first call. */
export function connect<Client, Name extends string | undefined>(
  endpoint: Endpoint<Name>,
  load: () => Promise<Client>,
): Connection<Client, Name> {
  const { model, url, key, keySetting, headers, timeoutMs, proxy } = endpoint;
  const secrets = [key ?? '', ...Object.values(headers)].filter((secret) => secret.length >= 4);
  const server: Server<Name> = { model, origin: new URL(url).origin, keySetting, secrets };
  const check = mayUseProxy(url, proxy) ? 'it is running, and HTTPS_PROXY, HTTP_PROXY and NO_PROXY' : 'it is running';
  let loading: Promise<Client> | undefined;

  function toModelError(error: SdkError): ModelError {
    if (error.status) return failureOf({ status: error.status, body: error.error, headers: error.headers }, server);
    const cause = redacted(rootCause(error), secrets);
    return new ModelError('model_unavailable', `Cannot reach ${server.origin}: ${cause}. Check that ${check}.`);
  }

  async function callForBytes(send: SdkCall<Client>, signal?: AbortSignal): Promise<Uint8Array> {
    loading ??= load();
    const client = await loading;
    signal?.throwIfAborted();
    // Each call has its own controller, since the OpenAI SDK never takes its listener off the signal that it is given.
    const own = new AbortController();
    const abort = (): void => own.abort();
    const timer = setTimeout(abort, timeoutMs);
    signal?.addEventListener('abort', abort);
    // An abort does not end a request that is still connecting, so this promise rejects without waiting for the
    // request.
    const aborted = new Promise<never>((_, reject) => own.signal.addEventListener('abort', reject));
    const body = await Promise.race([send(client, { signal: own.signal }).asResponse(), aborted])
      .then((response) => response.arrayBuffer())
      .catch((error: SdkError) => {
        signal?.throwIfAborted();
        if (!own.signal.aborted) throw toModelError(error);
        throw new ModelError('model_timeout', `${server.origin} gave no answer within ${timeoutMs / 1000} s.`);
      })
      .finally(() => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', abort);
      });
    return new Uint8Array(body);
  }
  return { server, callForBytes, call: async (send, signal) => parseAnswer(await callForBytes(send, signal), server) };
}
