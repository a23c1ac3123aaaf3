import type { Attempt, Delivery, DeliveryStatus, Parsed } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith, reader } from '../api/gateway.ts';
import { CLOSELY, usePages } from '../api/reading.ts';
import { useOption } from '../shell/address.ts';
import { ConfirmButton } from '../ui/buttons.tsx';
import { Choice } from '../ui/fields.tsx';
import { Card } from '../ui/layout.tsx';
import { Paged, Row } from '../ui/lists.tsx';
import { Badge, Empty, type Tone } from '../ui/states.tsx';
import { counted, duration, joined, moment } from '../ui/wording.ts';

export type Endpoint = Parsed<'getWebhook', 'response'>;

const STATUSES: Record<DeliveryStatus, string> = {
  pending: 'Waiting',
  delivered: 'Delivered',
  dead: 'Given up',
  dropped: 'Skipped as out of date',
};
const TONES: Record<DeliveryStatus, Tone> = { pending: 'warn', delivered: 'good', dead: 'bad', dropped: 'plain' };

const NETWORK_ERRORS: [RegExp, string][] = [
  [/ECONNREFUSED/, 'Nothing is listening at this address'],
  [/ENOTFOUND|EAI_AGAIN/, "The host's name was not found"],
  [/ECONNRESET|other side closed/, 'The receiver closed the connection'],
];

const errorOf = (error: string): string => NETWORK_ERRORS.find(([pattern]) => pattern.test(error))?.[1] ?? error;

const outcomeOf = ({ status, error, response }: Attempt): string =>
  joined(status && `HTTP ${status}`, error && errorOf(error), response);

export const deliveries = (count: number): string => counted(count, 'delivery', 'deliveries');

function DeliveryRow({ endpoint: { id, url }, delivery }: { endpoint: Endpoint; delivery: Delivery }): ReactNode {
  const { eventId, eventType, status, createdAt, attemptCount, attempts } = delivery;
  const last = attempts.at(-1);
  const title = (
    <>
      <Badge tone={TONES[status]}>{STATUSES[status]}</Badge> {eventType}
    </>
  );
  const lines = attempts.map((attempt) =>
    joined(moment(attempt.at), duration(attempt.durationMs), outcomeOf(attempt), attempt.batchId),
  );
  const note = (
    <details>
      <summary className="clipped">
        {joined(moment(createdAt), counted(attemptCount, 'attempt'), status !== 'delivered' && last && outcomeOf(last))}
      </summary>
      <pre>{[eventId, ...lines].join('\n')}</pre>
    </details>
  );
  return (
    <Row title={title} note={note}>
      {status !== 'pending' && (
        <ConfirmButton
          label="Replay"
          needs="replayDeliveries"
          question={`Send this ${eventType} event again?`}
          act={() => kith().request('post', '/v1/webhooks/{id}/replay', { id, body: { eventId } })}
        >
          It goes to {url} under its first id. {status === 'delivered' && 'Your application has had it once already.'}
        </ConfirmButton>
      )}
    </Row>
  );
}

export function Deliveries({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { id, url, pendingDeliveries, deadDeliveries } = endpoint;
  const status = useOption('status', { '': 'Any', ...STATUSES }, '');
  const page = usePages(
    ['deliveries', id, status.value],
    (query) =>
      reader().request('get', '/v1/webhooks/{id}/deliveries', {
        id,
        query: { ...query, status: status.value || undefined },
      }),
    CLOSELY,
  );
  const buttons = (
    <>
      {pendingDeliveries > 0 && (
        <ConfirmButton
          label="Try now"
          needs="retryDeliveries"
          question={`Try ${deliveries(pendingDeliveries)} now?`}
          act={() => kith().request('post', '/v1/webhooks/{id}/retry', { id })}
        >
          What is waiting goes to {url}, in order.
        </ConfirmButton>
      )}
      {deadDeliveries > 0 && (
        <ConfirmButton
          label="Replay all given up"
          needs="replayDeliveries"
          question={`Send ${deliveries(deadDeliveries)} again?`}
          act={() => kith().request('post', '/v1/webhooks/{id}/replay', { id, body: {} })}
        >
          What Kith gave up on goes to {url}, in order. Your users may get old messages.
        </ConfirmButton>
      )}
    </>
  );
  return (
    <Card title="Deliveries" action={buttons}>
      <Choice label="Status" {...status} />
      <Paged
        from={page}
        keyOf={({ eventId }) => eventId}
        empty={<Empty title="No deliveries">Send a test to see one.</Empty>}
      >
        {(delivery) => <DeliveryRow endpoint={endpoint} delivery={delivery} />}
      </Paged>
    </Card>
  );
}
