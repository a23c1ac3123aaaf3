import { type DigestRequest, invalidRequest } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';

/** Refuses a trigger's `digest` whose addresses could get no mail, or would get every user's. */
export function checkDigest(
  { config }: Engine,
  digest: DigestRequest,
  { isOnPersona }: { isOnPersona: boolean },
): void {
  if (!digest.emails?.length) return;
  if (isOnPersona)
    throw invalidRequest([
      {
        path: 'digest.emails',
        message:
          "A persona's trigger takes no addresses, since they would get every user's digest. Give a conversationId or a roomId.",
      },
    ]);
  if (!config.smtpUrl)
    throw invalidRequest([
      {
        path: 'digest.emails',
        message:
          'Kith has no SMTP server. Set KITH_SMTP_URL, KITH_MAIL_FROM and KITH_PUBLIC_URL, or leave the addresses out.',
      },
    ]);
}

/** Tells whether the recipient with this link's token gets mails, or gives undefined if there is none. */
export async function isSubscribed({ db }: Engine, token: string): Promise<boolean | undefined> {
  const recipient = /^[\da-f]{48}$/.test(token) ? await store.findRecipient(db, token) : undefined;
  return recipient && recipient.unsubscribedAt === null;
}

/** Stops or resumes a chat's mails to one address. Only the holder of the link can do either. */
export function setSubscribed({ db, clock }: Engine, token: string, subscribed: boolean): Promise<void> {
  return store.setUnsubscribed(db, token, subscribed ? null : clock.now());
}
