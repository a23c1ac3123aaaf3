import { type DigestRequest, KithError } from '@kith/contracts';
import type { Engine } from '../engine.ts';

/** Refuses a trigger's `digest` whose addresses could get no mail, or would get every user's. */
export function checkDigest(
  { config }: Engine,
  digest: DigestRequest,
  { isOnPersona }: { isOnPersona: boolean },
): void {
  if (!digest.emails?.length) return;
  if (isOnPersona)
    throw new KithError(
      'invalid_request',
      "digest.emails: A persona's trigger takes no addresses, since they would get every user's digest. Give a conversationId or a roomId.",
    );
  if (!config.smtpUrl)
    throw new KithError(
      'invalid_request',
      'digest.emails: Kith has no SMTP server. Set KITH_SMTP_URL, KITH_MAIL_FROM and KITH_PUBLIC_URL, or leave the addresses out.',
    );
}
