import { randomBytes } from 'node:crypto';
import { type Instant, type OutboundRequest, SECOND } from '@kith/contracts';
import type { Endpoint } from '@kith/store';
import { Webhook } from 'standardwebhooks';

export const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

export const withoutPassword = (url: string): string => url.replace(/^(\w+:\/\/[^/:]*:)[^/]*@/, '$1***@');

type Signer = Pick<Endpoint, 'url' | 'secret' | 'oldSecret' | 'oldSecretUntil'>;

/** Makes a new secret. The old one also signs requests until the overlap ends. */
export function rotated(oldSecret: string, now: Instant, overlapSeconds: number): Omit<Signer, 'url'> {
  return { secret: newSecret(), oldSecret, oldSecretUntil: now + overlapSeconds * SECOND };
}

/** Signs a body as a Standard Webhooks request. While a rotation overlaps, it carries both signatures. */
export function signedRequest(
  endpoint: Signer,
  event: { id: string },
  now: Instant,
  timeoutMs: number,
): OutboundRequest {
  const body = JSON.stringify(event);
  const overlapping = endpoint.oldSecret && now < (endpoint.oldSecretUntil ?? 0) ? [endpoint.oldSecret] : [];
  const signatures = [endpoint.secret, ...overlapping].map((secret) =>
    new Webhook(secret).sign(event.id, new Date(now), body),
  );
  const headers = {
    'content-type': 'application/json',
    'webhook-id': event.id,
    'webhook-timestamp': String(Math.floor(now / 1000)),
    'webhook-signature': signatures.join(' '),
  };
  return { url: endpoint.url, headers, body, timeoutMs };
}
