// Downloading a feed through the guarded client. No error quotes an address, since its path is a secret.
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { CALENDAR_LIMITS, type CalendarError, type Outbound, SECOND } from '@kith/contracts';

const TIMEOUT = 30 * SECOND;
const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface Download {
  status: number;
  headers: Headers;
  /** Empty unless the status is 200. */
  bytes: Uint8Array;
}

const TOO_LARGE: CalendarError = {
  code: 'too_large',
  detail: `The feed is larger than ${CALENDAR_LIMITS.bytes / 1_048_576} MB.`,
};

async function read({ status, headers, body }: Response): Promise<Download | CalendarError> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of (status === 200 && body) || []) {
      size += chunk.length;
      if (size > CALENDAR_LIMITS.bytes) return TOO_LARGE;
      chunks.push(chunk);
    }
    const sent = Buffer.concat(chunks);
    const isPacked = size > 0 && /gzip/i.test(headers.get('content-encoding') ?? '');
    const bytes = isPacked ? await promisify(gunzip)(sent, { maxOutputLength: CALENDAR_LIMITS.bytes }) : sent;
    return { status, headers, bytes };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return TOO_LARGE;
    return { code: 'cut_short', detail: `The answer broke off, or was not whole within ${TIMEOUT / SECOND} s.` };
  }
}

/** Follows redirects, each of which the guarded client checks anew. */
async function follow(
  outbound: Outbound,
  first: string,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<Download | CalendarError> {
  let url = new URL(first);
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const response = await outbound.open({ url: url.href, method: 'GET', headers, signal, maxBytes: Infinity });
    const location = response.headers.get('location');
    if (!REDIRECTS.includes(response.status) || !location) return read(response);
    const next = URL.canParse(location, url.href) ? new URL(location, url) : null;
    if (!next || !['https:', url.protocol].includes(next.protocol))
      return { code: 'unreachable', detail: 'The server redirects to an address that is not https.' };
    url = next;
  }
  return { code: 'unreachable', detail: `The server redirects more than ${MAX_REDIRECTS} times.` };
}

/** Gets an address, within the limits on size and time. It throws only if `signal` aborts. */
export async function download(
  outbound: Outbound,
  url: string,
  headers: Record<string, string>,
  signal: AbortSignal | undefined,
): Promise<Download | CalendarError> {
  const call = new AbortController();
  const abort = (): void => call.abort(new Error(`No answer within ${TIMEOUT / SECOND} s`));
  const timer = setTimeout(abort, TIMEOUT);
  signal?.addEventListener('abort', abort);
  const result = await follow(outbound, url, { ...headers, 'accept-encoding': 'gzip' }, call.signal).catch(
    ({ code, message }: NodeJS.ErrnoException): CalendarError => ({
      code: 'unreachable',
      detail: (message || code || 'The connection failed').slice(0, 300),
    }),
  );
  clearTimeout(timer);
  signal?.removeEventListener('abort', abort);
  // This closes the connection of every answer that was not read to its end.
  abort();
  signal?.throwIfAborted();
  return result;
}
