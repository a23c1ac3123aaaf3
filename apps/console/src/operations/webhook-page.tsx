import type { Attempt, Delivery, DeliveryStatus } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { useLoad } from '../api/use-load.ts';
import { usePages } from '../api/use-pages.ts';
import { go } from '../shell/route.ts';
import { ActionButton, ConfirmButton } from '../ui/action-button.tsx';
import { Choice } from '../ui/form.tsx';
import { Card, Row } from '../ui/layout.tsx';
import { Badge, Empty, Loaded, Notice, Paged, type Tone } from '../ui/states.tsx';
import { counted, duration, figure, moment, spelled } from '../ui/wording.ts';
import { SecretDialog } from './secret-dialog.tsx';
import { Health, subscriptionOf } from './webhooks.tsx';

const REFRESH_MS = 2000;

const TONES: Record<DeliveryStatus, Tone> = { pending: 'warn', delivered: 'good', dead: 'bad', dropped: 'plain' };
const FILTERS = { '': 'Any', ...Object.fromEntries(Object.keys(TONES).map((status) => [status, spelled(status)])) };

const attemptLine = ({ at, status, error, durationMs, response }: Attempt): string =>
  [moment(at), status && `HTTP ${status}`, duration(durationMs), error, response].filter(Boolean).join(' · ');

function DeliveryRow({ delivery, replay }: { delivery: Delivery; replay(): unknown }): ReactNode {
  const { eventId, eventType, status, createdAt, attemptCount, attempts } = delivery;
  const title = (
    <>
      <Badge tone={TONES[status]}>{spelled(status)}</Badge> {eventType}
    </>
  );
  const note = (
    <details>
      <summary>
        {moment(createdAt)} · {counted(attemptCount, 'attempt')}
      </summary>
      <pre>{[eventId, ...attempts.map(attemptLine)].join('\n')}</pre>
    </details>
  );
  return (
    <Row title={title} note={note}>
      {status !== 'pending' && <ActionButton label="Replay" act={replay} />}
    </Row>
  );
}

export function WebhookPage({ id }: { id: string }): ReactNode {
  const [status, setStatus] = useState<DeliveryStatus>();
  const [secret, setSecret] = useState<string>();
  const [replayed, setReplayed] = useState<number>();
  const webhook = useLoad(id, () => kith().request('get', '/v1/webhooks/{id}', { id }), REFRESH_MS);
  const deliveries = usePages(
    status ?? '',
    (page) => kith().request('get', '/v1/webhooks/{id}/deliveries', { id, query: { ...page, status } }),
    REFRESH_MS,
  );

  const test = (): Promise<void> => kith().request('post', '/v1/webhooks/{id}/test', { id }).then(deliveries.reload);
  const setDisabled = (disabled: boolean): Promise<void> =>
    kith().request('patch', '/v1/webhooks/{id}', { id, body: { disabled } }).then(webhook.reload);
  const rotate = async (): Promise<void> =>
    setSecret((await kith().request('post', '/v1/webhooks/{id}/rotate', { id, body: {} })).secret);
  const remove = (): Promise<void> =>
    kith()
      .request('delete', '/v1/webhooks/{id}', { id })
      .then(() => go('operations', 'webhooks'));
  async function replay(eventId?: string): Promise<void> {
    setReplayed((await kith().request('post', '/v1/webhooks/{id}/replay', { id, body: { eventId } })).replayed);
    await deliveries.reload();
  }

  return (
    <Loaded from={webhook}>
      {(data) => (
        <>
          <Card title={data.url} action={<Health webhook={data} />}>
            <p className="muted">{subscriptionOf(data)}</p>
            <div className="line">
              <ActionButton label="Send a test" act={test} />
              <ActionButton label={data.disabled ? 'Enable' : 'Disable'} act={() => setDisabled(!data.disabled)} />
              <ConfirmButton label="Rotate the secret" act={rotate}>
                For one day, each request is signed with both the old secret and the new one.
              </ConfirmButton>
              <ConfirmButton label="Delete endpoint" act={remove}>
                It is deleted with its deliveries, including those that wait.
              </ConfirmButton>
            </div>
          </Card>
          <Card title="Deliveries" action={<ActionButton label="Replay all dead" act={replay} />}>
            <Choice
              label="Status"
              options={FILTERS}
              onChange={({ target }) => setStatus((target.value as DeliveryStatus | '') || undefined)}
            />
            {replayed !== undefined && <Notice>Queued again: {figure(replayed)}</Notice>}
            <Paged from={deliveries} empty={<Empty title="No deliveries">Send a test to see one.</Empty>}>
              {(delivery) => (
                <DeliveryRow key={delivery.eventId} delivery={delivery} replay={() => replay(delivery.eventId)} />
              )}
            </Paged>
          </Card>
          {secret && <SecretDialog name="Signing secret" secret={secret} onClose={() => setSecret(undefined)} />}
        </>
      )}
    </Loaded>
  );
}
