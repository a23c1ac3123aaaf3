import type { ActionRequest, KithEvent } from '@kith/contracts';
import { Webhook } from 'standardwebhooks';

/** The request is not from your Kith, was changed on the way, or is more than five minutes old. */
export class WebhookVerificationError extends Error {
  override readonly name = 'WebhookVerificationError';
}

type RequestHeaders = { get(name: string): string | null } | Record<string, string | string[] | undefined>;

const SIGNED = ['webhook-id', 'webhook-timestamp', 'webhook-signature'];

function headerIn(headers: RequestHeaders, name: string): string {
  if (typeof headers.get === 'function') return headers.get(name) ?? '';
  return [Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1] ?? ''].flat().join(' ');
}

/**
 * Checks a webhook's signature and age, and gives its event. `body` must be the request's own text or bytes. For an
 * action's call, it is `verifyWebhook<ActionRequest>`.
 */
export function verifyWebhook<Body extends KithEvent | ActionRequest = KithEvent>(
  body: string | Uint8Array | ArrayBuffer,
  headers: RequestHeaders,
  secret: string,
): Body {
  if (typeof body !== 'string' && !ArrayBuffer.isView(body) && !(body instanceof ArrayBuffer))
    throw new TypeError(
      'verifyWebhook needs the raw body as text or bytes. Parsed JSON no longer matches its signature.',
    );
  if (typeof secret !== 'string' || !secret.trim())
    throw new TypeError("verifyWebhook needs the endpoint's secret, which starts with whsec_.");
  const text = typeof body === 'string' ? body : new TextDecoder().decode(body);
  const signed = Object.fromEntries(SIGNED.map((name) => [name, headerIn(headers, name)]));
  try {
    return new Webhook(secret.trim()).verify(text, signed) as Body;
  } catch (error) {
    throw new WebhookVerificationError(`The webhook cannot be verified: ${(error as Error).message}`, { cause: error });
  }
}
