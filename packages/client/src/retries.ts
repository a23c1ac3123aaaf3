import type { KithApiError } from './errors.ts';

/** The routes that give their first answer again for a repeated `clientId`. */
const TAKES_CLIENT_ID = /^\/v1\/(messages|memories|(conversations|personas)\/\{id\}\/(messages|openers|memories))$/;
const REPEATABLE_POSTS = ['/v1/conversations', '/v1/tokens', '/v1/conversations/{id}/sleep'];
/** A caller is better served by an error than by a longer silence. */
const LONGEST_WAIT_MS = 10_000;

/** `randomUUID` is missing from pages that are served over plain HTTP. */
const newClientId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('');

const identified = (item: unknown): object => ({ ...Object(item), clientId: Object(item).clientId ?? newClientId() });

/** The body with the client ids that make it safe to send twice, and whether it is. */
export function madeSafe(method: string, path: string, body: unknown): { body: unknown; safe: boolean } {
  if (method !== 'post' || REPEATABLE_POSTS.includes(path)) return { body, safe: true };
  if (TAKES_CLIENT_ID.test(path)) return { body: identified(body), safe: true };
  const { messages } = Object(body);
  if (path.endsWith('/history') && Array.isArray(messages))
    return { body: { ...Object(body), messages: messages.map(identified) }, safe: true };
  return { body, safe: false };
}

/** How long to wait before trying again, or null not to. A 429 did nothing, so even an unsafe request may follow it. */
export function retryWait({ status, retryAfterSeconds }: KithApiError, safe: boolean, retries: number): number | null {
  if (status !== 429 && !(safe && [0, 408, 500, 502, 503, 504].includes(status))) return null;
  const asked = (retryAfterSeconds ?? 0) * 1000;
  if (asked > LONGEST_WAIT_MS) return null;
  return Math.max(asked, Math.min(LONGEST_WAIT_MS, 250 * 2 ** retries) * (0.75 + Math.random() / 2));
}

/** Ends early on abort. */
export function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', end);
  });
}
