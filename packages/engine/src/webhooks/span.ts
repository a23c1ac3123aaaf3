import type { SpanStart } from '@kith/contracts';
import type { DeliveryRow } from '@kith/store';

/**
 * Puts a webhook's request in the trace of the work that made its event. A request with several events joins the trace of
 * the last, and links to those of the others.
 */
export function webhookSpanOf(deliveries: DeliveryRow[]): Partial<SpanStart> {
  const last = deliveries.at(-1);
  return {
    parent: last?.traceContext ?? null,
    links: deliveries.map(({ traceContext }) => traceContext),
    attributes: {
      'kith.webhook.id': last?.endpointId,
      'kith.event.id': last?.id,
      'kith.event.type': last?.type,
      'kith.event.count': deliveries.length,
      'http.request.resend_count': deliveries[0]?.attemptCount || undefined,
    },
  };
}
