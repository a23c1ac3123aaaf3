import { randomBytes } from 'node:crypto';
import type { Instant, OutboundRequest } from '@kith/contracts';
import type { Endpoint } from '@kith/store';
import { Webhook } from 'standardwebhooks';

export const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

export const withoutPassword = (url: string): string => url.replace(/^(\w+:\/\/[^/:]*:)[^/]*@/, '$1***@');

type Signer = Pick<Endpoint, 'url' | 'secret' | 'oldSecret' | 'oldSecretUntil'>;

/** A Standard Webhooks request. While a rotation overlaps, it carries both signatures. */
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
