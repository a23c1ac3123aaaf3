import type { ActionRequest, EventBatch, KithEvent } from '@kith/contracts';
import { Webhook } from 'standardwebhooks';

/** The request is not from your Kith, was changed on the way, or is more than five minutes old. */
export class WebhookVerificationError extends Error {
  override readonly name = 'WebhookVerificationError';
}

type RequestHeaders = { get(name: string): string | null } | Record<string, string | string[] | undefined>;

type RawBody = string | Uint8Array | ArrayBuffer;

const SIGNED = ['webhook-id', 'webhook-timestamp', 'webhook-signature'];

function headerIn(headers: RequestHeaders, name: string): string {
  if (typeof headers.get === 'function') return headers.get(name) ?? '';
  return [Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1] ?? ''].flat().join(' ');
}

function verified(body: RawBody, headers: RequestHeaders, secret: string): KithEvent | EventBatch {
  if (typeof body !== 'string' && !ArrayBuffer.isView(body) && !(body instanceof ArrayBuffer))
    throw new TypeError(
      'verifyWebhook needs the raw body as text or bytes. Parsed JSON no longer matches its signature.',
    );
  if (typeof secret !== 'string' || !secret.trim())
    throw new TypeError("verifyWebhook needs the endpoint's secret, which starts with whsec_.");
  const text = typeof body === 'string' ? body : new TextDecoder().decode(body);
  const signed = Object.fromEntries(SIGNED.map((name) => [name, headerIn(headers, name)]));
  try {
    return new Webhook(secret.trim()).verify(text, signed) as KithEvent | EventBatch;
  } catch (error) {
    throw new WebhookVerificationError(`The webhook cannot be verified: ${(error as Error).message}`, { cause: error });
  }
}

/**
 * Checks a webhook's signature and age, and gives its event. `body` must be the request's own text or bytes. For an
 * action's call, it is `verifyWebhook<ActionRequest>`.
 */
export function verifyWebhook<Body extends KithEvent | ActionRequest = KithEvent>(
  body: RawBody,
  headers: RequestHeaders,
  secret: string,
): Body {
  const content = verified(body, headers, secret);
  // A caller would take a batch for an event of an unknown type, and so lose all that is in it.
  if ('events' in content) throw new TypeError('This endpoint is batched. Use verifyWebhookEvents.');
  return content as Body;
}

/** Checks a webhook as `verifyWebhook` does, and gives its events in order, whether or not the endpoint is batched. */
export function verifyWebhookEvents(body: RawBody, headers: RequestHeaders, secret: string): KithEvent[] {
  const content = verified(body, headers, secret);
  return 'events' in content ? content.events : [content];
}
