// One short connection to an MCP server. Nothing is kept between two, so any process can make the next.
import { type Outbound, SECOND, VERSION } from '@kith/contracts';
import type { ToolServerRow } from '@kith/store';
import type { Client, FetchLike, RequestOptions } from '@modelcontextprotocol/client';
import { failureOf, failureOfStatus, NEEDS_INPUT, ToolFailure, tooSlow } from './failure.ts';

export const MAX_ANSWER_BYTES = 4 * 1_048_576;
export const CLOSING_MS = 2 * SECOND;

/** Makes one request, which fails when the session's time is up or when its stream ends without an answer. */
export type Ask = <T>(request: (client: Client, options: RequestOptions) => Promise<T>) => Promise<T>;

function guardedFetch(outbound: Outbound, { url }: ToolServerRow, ended: AbortSignal): FetchLike {
  return async (_url, { method = 'GET', body, signal, ...init } = {}) => {
    const headers = Object.fromEntries(new Headers(init.headers));
    // Kith needs no stream of the server's own news. A GET that resumes an answer repeats no call.
    if (method === 'GET' && !headers['last-event-id']) return new Response(null, { status: 405 });
    const response = await outbound.open({
      url,
      method,
      headers,
      body: typeof body === 'string' ? body : undefined,
      signal: method === 'DELETE' ? AbortSignal.timeout(CLOSING_MS) : AbortSignal.any([ended, signal ?? ended]),
      maxBytes: MAX_ANSWER_BYTES,
    });
    if (response.status < 300 || response.status >= 400) return response;
    // The SDK would follow a redirect within the origin, and so send a call twice.
    await response.body?.cancel();
    throw failureOfStatus(response.status);
  };
}

/** Connects, does the work and closes the session. Only a `ToolFailure`, or an error of `work` itself, is thrown. */
export async function withSession<T>(
  outbound: Outbound,
  server: ToolServerRow,
  timeoutMs: number,
  work: (ask: Ask) => Promise<T>,
): Promise<T> {
  const sdk = await import('@modelcontextprotocol/client');
  const ended = new AbortController();
  const transport = new sdk.StreamableHTTPClientTransport(new URL(server.url), {
    fetch: guardedFetch(outbound, server, ended.signal),
    requestInit: { headers: server.headers },
  });
  const client = new sdk.Client(
    { name: 'kith', version: VERSION },
    // To fulfil a request for input, the SDK would send the call again.
    { versionNegotiation: { mode: 'auto' }, inputRequired: { autoFulfill: false } },
  );
  const deadline = performance.now() + timeoutMs;
  let failRequest = (_error: unknown): void => {};

  client.fallbackRequestHandler = () => {
    failRequest(new ToolFailure(NEEDS_INPUT));
    throw new sdk.ProtocolError(sdk.ProtocolErrorCode.MethodNotFound, 'Kith answers no requests');
  };
  client.onerror = ({ cause }) => {
    if (cause instanceof RangeError) failRequest(cause);
  };
  // The SDK would wait out the time limit for an answer whose stream has ended.
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    if (!sdk.isJSONRPCRequest(message) || !message.method.startsWith('tools/')) return send(message, options);
    const fail = failRequest;
    const lost = new ToolFailure('The connection ended before the answer', { isTransient: true });
    return send(message, { ...options, onRequestStreamEnd: () => void setImmediate(fail, lost) });
  };

  const ask: Ask = (request) => {
    let timer: NodeJS.Timeout | undefined;
    return new Promise<Awaited<ReturnType<typeof request>>>((resolve, reject) => {
      failRequest = reject;
      timer = setTimeout(reject, Math.max(0, deadline - performance.now()), tooSlow(timeoutMs));
      request(client, { timeout: timeoutMs + SECOND }).then(resolve as (value: unknown) => void, reject);
    })
      .catch((error: unknown) => Promise.reject(failureOf(sdk, error, server)))
      .finally(() => clearTimeout(timer));
  };

  try {
    await ask((_client, options) => client.connect(transport, options));
    return await work(ask);
  } finally {
    // A session that cannot be closed is left for the server to expire, and changes no outcome.
    await transport.terminateSession().catch(() => {});
    await client.close().catch(() => {});
    ended.abort();
  }
}
