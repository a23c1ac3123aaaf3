import { timingSafeEqual } from 'node:crypto';
import { type Caller, KithError, minuteOf, TOKEN_PREFIX } from '@kith/contracts';
import { hashOf, useKey, useToken } from '@kith/store';
import type { Runtime } from './runtime.ts';

const ROOT: Caller = { keyId: 'root', role: 'admin', visibility: {} };

export type Authenticate = (secret: string | undefined) => Promise<Caller>;

/**
 * Makes the function that finds the caller of a key or token. Nothing is cached, so a revocation applies at once on
 * every gateway.
 */
export function authenticator(
  { db, clock, config }: Pick<Runtime, 'db' | 'clock' | 'config'>,
  rootKey: string | undefined,
): Authenticate {
  const rootHash = rootKey === undefined ? undefined : Buffer.from(hashOf(rootKey));
  return async (secret) => {
    if (!secret)
      throw new KithError('unauthorized', 'The API key is missing. Send the header "Authorization: Bearer KEY".');
    const hash = hashOf(secret);
    if (rootHash && timingSafeEqual(Buffer.from(hash), rootHash)) return ROOT;

    const now = clock.now();
    const { minute, ...limited } = minuteOf(now);
    if (secret.startsWith(TOKEN_PREFIX)) {
      const token = await useToken(db.hot, hash, minute, now);
      if (!token) throw new KithError('unauthorized', 'The token has expired or was revoked.');
      const visibility = {
        userId: token.userId,
        conversationId: token.conversationId ?? undefined,
        roomId: token.roomId ?? undefined,
        personaIds: token.personaIds ?? undefined,
      };
      return {
        keyId: token.keyId,
        role: 'user',
        visibility,
        ...(token.minuteCount > config.tokenRequestsPerMinute ? limited : {}),
      };
    }
    const key = await useKey(db.hot, hash, minute);
    if (!key) throw new KithError('unauthorized', 'The API key is not valid.');
    return {
      keyId: key.id,
      role: key.role,
      visibility: { personaIds: key.personaIds ?? undefined },
      ...(key.over ? limited : {}),
    };
  };
}
