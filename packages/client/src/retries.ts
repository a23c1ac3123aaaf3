import type { KithApiError } from './errors.ts';

/** The routes that give their first answer again for a repeated `clientId`. */
const TAKES_CLIENT_ID =
  /^\/v1\/(messages|memories|triggers|stories\/\{id\}\/runs|turns\/\{id\}\/regenerate|(conversations|personas|rooms)\/\{id\}\/(messages|openers|turns|memories|availability\/overrides))$/;
const REPEATABLE_POSTS = [
  '/v1/conversations',
  '/v1/tokens',
  '/v1/personas/{id}/calendar/refresh',
  '/v1/users/{userId}/calendar/refresh',
  '/v1/conversations/{id}/sleep',
  '/v1/rooms/{id}/sleep',
  '/v1/messages/{id}/feedback',
  '/v1/conversations/{id}/read',
  '/v1/rooms/{id}/read',
];
/** The longest wait before a retry. If the gateway asks for a longer one, the caller gets the error at once. */
const LONGEST_WAIT_MS = 10_000;

/** Makes a random id without `randomUUID`, which is missing from pages that are served over plain HTTP. */
const newClientId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('');

const withClientId = (item: unknown): object => ({ ...Object(item), clientId: Object(item).clientId ?? newClientId() });

/** Adds client ids to a body where they make it safe to send twice. `safe` says whether the request may be repeated. */
export function withClientIds(method: string, path: string, body: unknown): { body: unknown; safe: boolean } {
  if (method !== 'post' || REPEATABLE_POSTS.includes(path)) return { body, safe: true };
  if (TAKES_CLIENT_ID.test(path)) return { body: withClientId(body), safe: true };
  const { messages } = Object(body);
  if (path.endsWith('/history') && Array.isArray(messages))
    return { body: { ...Object(body), messages: messages.map(withClientId) }, safe: true };
  return { body, safe: false };
}

/**
 * Tells whether a request holds only while its subject is unchanged. If its answer is lost, a second try would be
 * refused because of the first, and the caller would take its own change for someone else's.
 */
export function isConditional({
  ifMatch,
  query,
}: {
  ifMatch?: number | undefined;
  query?: object | undefined;
}): boolean {
  return ifMatch !== undefined || String(Object(query).replace) === 'false';
}

/**
 * Returns how long to wait before a retry, or null if there should be none. A request that got a 429 changed nothing,
 * so it is retried even if it is not safe to repeat.
 */
export function retryWait(
  { status, retryAfterSeconds }: KithApiError,
  { safe, retries }: { safe: boolean; retries: number },
): number | null {
  if (status !== 429 && !(safe && [0, 408, 500, 502, 503, 504].includes(status))) return null;
  const asked = (retryAfterSeconds ?? 0) * 1000;
  if (asked > LONGEST_WAIT_MS) return null;
  return Math.max(asked, Math.min(LONGEST_WAIT_MS, 250 * 2 ** retries) * (0.75 + Math.random() / 2));
}

/** Waits for `ms`, or until `signal` aborts. */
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
