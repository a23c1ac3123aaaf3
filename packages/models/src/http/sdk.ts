// The clients of both SDKs share this module. It loads undici, so only they import it.
import { VERSION } from '@kith/contracts';
import { type Dispatcher, EnvHttpProxyAgent, Response as OwnResponse, request } from 'undici';
import { ModelError } from '../errors.ts';
import type { Endpoint } from './connection.ts';
import { mayUseProxy, type ProxySettings } from './proxy.ts';

type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

export interface SdkOptions {
  apiKey: string;
  baseURL: string;
  defaultQuery: Record<string, string>;
  defaultHeaders: Record<string, string | null>;
  fetch: Fetch;
  timeout: number;
  maxRetries: 0;
  logLevel: 'off';
}

/** Only these headers of an answer are kept, since Kith and the SDKs read no others. */
const READ_HEADERS = ['content-type', 'retry-after', 'retry-after-ms'];

function proxyAgent(settings: ProxySettings): Dispatcher {
  try {
    // Many proxies allow a tunnel only to port 443, so a plain HTTP request is forwarded instead.
    return new EnvHttpProxyAgent({ ...settings, proxyTunnel: false });
  } catch {
    // The cause is left out, since it may quote the proxy's password.
    throw new ModelError('model_bad_request', 'HTTPS_PROXY and HTTP_PROXY must be URLs, such as http://proxy:3128.');
  }
}

/**
 * Builds a `fetch` on undici's `request`, which costs less than the real one, follows no redirect, and can wait for
 * longer than 300 s. It resolves once the whole body has come, and leaves out the SDKs' headers that describe this
 * machine.
 */
function fetchThrough(dispatcher: Dispatcher | undefined): Fetch {
  return async (url, init = {}) => {
    const sent = [...(init.headers as Headers)].filter(([name]) => !name.startsWith('x-stainless-'));
    const answer = await request(String(url), {
      method: init.method,
      headers: Object.fromEntries(sent),
      body: init.body as string | Uint8Array | undefined,
      signal: init.signal,
      headersTimeout: 0,
      bodyTimeout: 0,
      dispatcher,
    }).catch((error: unknown) => {
      // The SDKs replace an error that looks like an abort, such as a proxy's refusal, with a timeout that has no cause.
      throw new AggregateError([error], 'The request failed');
    });
    const headers = READ_HEADERS.flatMap((name): [string, string][] => {
      const [value] = [answer.headers[name]].flat();
      return value ? [[name, value]] : [];
    });
    const bytes = await answer.body.arrayBuffer();
    // The class is undici's, since the HTTP server replaces the global one with its own.
    const response = new OwnResponse(null, { status: answer.statusCode, headers });
    // A stream for a body that has already come would be a large part of a call's cost, and only these two methods are used.
    return Object.assign(response, {
      arrayBuffer: async () => bytes,
      text: async () => new TextDecoder().decode(bytes),
    }) as Response;
  };
}

export function sdkOptions({ url, key, headers, timeoutMs, proxy }: Endpoint): SdkOptions {
  const { origin, pathname, searchParams } = new URL(url);
  const own = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
  return {
    // Without a key an SDK would look for credentials of its own. The null header keeps this one from being sent.
    apiKey: key || 'none',
    defaultHeaders: {
      'user-agent': `Kith/${VERSION}`,
      ...(!key && { authorization: null }),
      ...Object.fromEntries(own),
    },
    baseURL: `${origin}${pathname.replace(/\/+$/, '')}`,
    defaultQuery: Object.fromEntries(searchParams),
    fetch: fetchThrough(mayUseProxy(url, proxy) ? proxyAgent(proxy) : undefined),
    // The connection's own deadline comes first, so the SDK's must only stay out of its way.
    timeout: Math.ceil(timeoutMs) + 1000,
    maxRetries: 0,
    logLevel: 'off',
  };
}

/**
 * Runs an SDK's constructor while its variables are out of the environment. They are meant for the SDK's own provider,
 * and no option turns all of them off: custom headers would go to every server.
 */
export function withoutVariables<Client>(prefix: string, construct: () => Client): Client {
  const hidden = Object.entries(process.env).filter(([name]) => name.toUpperCase().startsWith(prefix));
  for (const [name] of hidden) delete process.env[name];
  try {
    return construct();
  } finally {
    Object.assign(process.env, Object.fromEntries(hidden));
  }
}
