import { invalidRequest } from '@kith/contracts';
import { withoutPassword } from './signing.ts';

/**
 * Puts the stored password back into a URL that has the mask which Kith shows in its place. It refuses another server or
 * user name, since the password would then go to someone that it was not made for.
 */
export function unmasked(given: string, stored: string | null | undefined): string {
  if (stored && given === withoutPassword(stored)) return stored;
  const [url, before] = [new URL(given), stored ? new URL(stored) : null];
  if (url.password !== '***') return given;
  if (!before?.password || url.origin !== before.origin || url.username !== before.username) {
    const message = 'Has *** in place of a password. For another server or user name, write the password out';
    throw invalidRequest([{ path: 'url', message }]);
  }
  url.password = before.password;
  return url.href;
}
