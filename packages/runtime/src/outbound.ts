import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { isIP, type LookupFunction } from 'node:net';
import querystring from 'node:querystring';
import {
  type Outbound,
  type OutboundRequest,
  type OutboundResult,
  type StreamedRequest,
  VERSION,
} from '@kith/contracts';
import ipaddr from 'ipaddr.js';
import { Agent, type Dispatcher, request } from 'undici';

export type Resolver = (hostname: string) => Promise<{ address: string; family: number }[]>;

export const LOOPBACK = ['127.0.0.0/8', '::1/128'];

/** Only the start of a response is read. */
const MAX_RESPONSE_BYTES = 16_384;

/**
 * Makes a test of whether an address is public, or in one of the allowed ranges. An IPv4 address inside IPv6 counts as
 * itself.
 */
export function addressFilter(allow: string[]): (address: string) => boolean {
  const ranges = allow.map((range) =>
    ipaddr.parseCIDR(range.includes('/') ? range : `${range}/${isIP(range) === 4 ? 32 : 128}`),
  );
  const globalUnicast = ipaddr.parseCIDR('2000::/3');
  return (address) => {
    const ip = ipaddr.process(address);
    const isPublic = ip.range() === 'unicast' && (ip.kind() === 'ipv4' || ip.match(globalUnicast));
    return isPublic || ranges.some((range) => range[0].kind() === ip.kind() && ip.match(range));
  };
}

const refusalOf = (address: string): string =>
  `${address} is a private address. Add its range to KITH_WEBHOOK_ALLOW to reach it`;

async function startOf(body: Dispatcher.ResponseData['body']): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of body) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= MAX_RESPONSE_BYTES) break;
    }
  } catch {
    // A body that breaks off is no failure, since only the status decides the outcome.
  }
  return Buffer.concat(chunks).toString('utf8', 0, MAX_RESPONSE_BYTES);
}

/** Gives an answer as a web `Response`, whose body fails once it is larger than `maxBytes`. */
function toResponse({ statusCode: status, headers, body }: Dispatcher.ResponseData, maxBytes: number): Response {
  const pairs = Object.entries(headers).map(([name, value]): [string, string] => [name, [value].flat().join(', ')]);
  // A body that nobody reads must not throw when its request is aborted.
  body.on('error', () => {});
  if ([204, 205, 304].includes(status)) return new Response(null, { status, headers: pairs });
  const chunks = body[Symbol.asyncIterator]();
  let size = 0;
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) return controller.close();
      size += value.length;
      if (size <= maxBytes) return controller.enqueue(value);
      body.destroy();
      throw new RangeError(`The answer is too large: the limit is ${maxBytes} bytes`);
    },
    cancel: () => void body.destroy(),
  });
  return new Response(stream, { status, headers: pairs });
}

function basicAuth({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(querystring.unescape(`${username}:${password}`)).toString('base64')}` };
}

/**
 * Creates the HTTP client for addresses that callers choose. It checks each address as it connects, so DNS cannot trick
 * it later.
 */
export function createOutbound(
  allow: string[],
  resolve: Resolver = (hostname) => lookup(hostname, { all: true }),
): Outbound & { close(): Promise<void> } {
  const permitted = addressFilter(allow);

  const guardedLookup: LookupFunction = (hostname, options, callback) => {
    resolve(hostname).then(
      (found) => {
        const usable = found.filter(({ address }) => permitted(address));
        const [first] = usable;
        if (!first) callback(new Error(refusalOf(found[0]?.address ?? hostname)), '');
        else if (options.all) callback(null, usable);
        else callback(null, first.address, first.family);
      },
      (error) => callback(error, ''),
    );
  };
  const dispatcher = new Agent({ connect: { lookup: guardedLookup, autoSelectFamily: true } });
  // It has connections of its own, so that no guarded request can reuse one.
  const unguarded = new Agent({ connect: { autoSelectFamily: true } });

  function refusal(url: string): string | null {
    const host = new URL(url).hostname.replace(/^\[|\]$/g, '');
    return isIP(host) && !permitted(host) ? refusalOf(host) : null;
  }

  async function exchange({ url, headers, body }: OutboundRequest, signal: AbortSignal): Promise<OutboundResult> {
    const all = { 'user-agent': `Kith/${VERSION}`, ...basicAuth(new URL(url)), ...headers };
    const response = await request(url, { method: 'POST', headers: all, body, dispatcher, signal });
    const retryAfter = [response.headers['retry-after']].flat()[0] ?? null;
    return { status: response.statusCode, body: await startOf(response.body), retryAfter, error: null };
  }

  async function post(outgoing: OutboundRequest): Promise<OutboundResult> {
    const refused = refusal(outgoing.url);
    if (refused) return { status: null, error: refused };
    const late: OutboundResult = { status: null, error: `No answer within ${outgoing.timeoutMs / 1000} s` };
    const call = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    // An abort does not end a request that is still connecting, so the deadline resolves without waiting for the
    // request.
    const deadline = new Promise<OutboundResult>((answer) => {
      timer = setTimeout(() => {
        call.abort();
        timer = setTimeout(answer, 20, late);
      }, outgoing.timeoutMs);
    });
    const attempt = exchange(outgoing, call.signal).catch((error: NodeJS.ErrnoException) =>
      call.signal.aborted ? late : { status: null, error: error.message || error.code || 'The connection failed' },
    );
    return Promise.race([attempt, deadline]).finally(() => clearTimeout(timer));
  }

  async function open(outgoing: StreamedRequest): Promise<Response> {
    const { url, method, headers, body = null, signal, maxBytes, isConfigured } = outgoing;
    const refused = !isConfigured && refusal(url);
    if (refused) throw new Error(refused);
    signal.throwIfAborted();
    const all = { 'user-agent': `Kith/${VERSION}`, ...basicAuth(new URL(url)), ...headers };
    const answer = request(url, {
      method,
      headers: all,
      body,
      dispatcher: isConfigured ? unguarded : dispatcher,
      signal,
    });
    // An abort does not end a request that is still connecting, so it is raced.
    const aborted = once(signal, 'abort').then(() => Promise.reject(signal.reason));
    return toResponse(await Promise.race([answer, aborted]), maxBytes);
  }

  return {
    refusal,
    post,
    open,
    close: async () => void (await Promise.all([dispatcher.destroy(), unguarded.destroy()])),
  };
}
