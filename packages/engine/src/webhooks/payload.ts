import { createHash } from 'node:crypto';
import { type EventBatch, type KithEvent, LIMITS } from '@kith/contracts';
import { type DeliveryRow, type Endpoint, type Lease, toEvent } from '@kith/store';

/** What one request sends: its deliveries in order, and the body that carries their events. */
export interface Payload {
  deliveries: DeliveryRow[];
  body: KithEvent | EventBatch;
}

/** A batch's id depends on exactly its events, so a receiver that drops a repeated id never drops a new event. */
function batchOf(events: KithEvent[]): EventBatch {
  const digest = createHash('sha256').update(events.map(({ id }) => id).join());
  return { id: `bat_${digest.digest('hex').slice(0, 32)}`, events };
}

const bytesOf = (json: object): number => Buffer.byteLength(JSON.stringify(json));
const ENVELOPE_BYTES = bytesOf(batchOf([]));

/**
 * Gives the head with those behind it that fit in its batch. A delivery that has been tried before goes alone, so an
 * event that the receiver cannot take fails by itself, and the ones before it get through.
 */
function filled({ head, behind }: Lease): DeliveryRow[] {
  const deliveries = [head];
  let bytes = ENVELOPE_BYTES + bytesOf(toEvent(head));
  for (const next of head.attemptCount > 0 ? [] : behind) {
    bytes += ','.length + bytesOf(toEvent(next));
    if (next.attemptCount > 0 || bytes > LIMITS.batchBytes) break;
    deliveries.push(next);
  }
  return deliveries;
}

export function payloadOf(lease: Lease, { batched }: Endpoint): Payload {
  if (!batched) return { deliveries: [lease.head], body: toEvent(lease.head) };
  const deliveries = filled(lease);
  return { deliveries, body: batchOf(deliveries.map(toEvent)) };
}
