import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { kith, reader } from '../api/gateway.ts';
import { CLOSELY, useRead } from '../api/reading.ts';
import { checkPicked } from '../persona/picker.tsx';
import { ActionButton, ConfirmButton, DialogButton } from '../ui/buttons.tsx';
import { useDraft } from '../ui/draft.ts';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { SecretDialog } from '../ui/secret-dialog.tsx';
import { Loaded } from '../ui/states.tsx';
import { Deliveries, deliveries, type Endpoint } from './deliveries.tsx';
import { EndpointFields, fieldsOf, settingsOf } from './endpoint-fields.tsx';
import { Health, Subscription } from './summary.tsx';

const PATH = '/v1/webhooks/{id}';

function EndpointEditor({ endpoint, onDone }: { endpoint: Endpoint; onDone(): void }): ReactNode {
  const { id, pendingDeliveries } = endpoint;
  const draft = useDraft(['endpoint', id], fieldsOf(endpoint));
  const { url, events, personaIds, batched } = draft.changes;
  const effects = [
    url &&
      `Events no longer go to ${endpoint.url}. The new address also gets what waits now: ${deliveries(pendingDeliveries)}.`,
    events?.length === 0 && 'With no event ticked, it gets every event.',
    personaIds?.length === 0 && "With no persona ticked, it gets every persona's events.",
    batched !== undefined &&
      `From now on each request is ${batched ? 'a batch of events' : 'one event'}. Your application must be ready for that.`,
  ].filter(Boolean);
  const ask = { question: `Send events to ${draft.values.url}?`, effects: effects.join(' ') };

  async function save(): Promise<void> {
    await checkPicked(personaIds ?? []);
    const latest = fieldsOf(await reader().request('get', PATH, { id }));
    await kith().request('patch', PATH, { id, body: settingsOf(draft.changesTo(latest)) });
  }
  return (
    <Form
      submit="Save endpoint"
      draft={draft}
      ask={effects.length > 0 ? ask : undefined}
      onSubmit={save}
      onDone={onDone}
    >
      <EndpointFields draft={draft} />
    </Form>
  );
}

function EndpointCard({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { id, url, disabled, pendingDeliveries } = endpoint;
  const [secret, setSecret] = useState<string>();
  const navigate = useNavigate();
  const change = (body: { disabled: boolean }) => (): unknown => kith().request('patch', PATH, { id, body });
  const rotate = async (): Promise<void> =>
    setSecret((await kith().request('post', `${PATH}/rotate`, { id, body: {} })).secret);
  async function remove(): Promise<void> {
    await kith().request('delete', PATH, { id });
    await navigate('/operations/webhooks');
  }
  return (
    <Card title={url} action={<Health webhook={endpoint} />}>
      <p className="muted">
        <Subscription webhook={endpoint} />
      </p>
      <div className="line">
        <DialogButton label="Edit" needs="changeWebhook" title="Edit the endpoint">
          {(close) => <EndpointEditor endpoint={endpoint} onDone={close} />}
        </DialogButton>
        <ActionButton
          label="Send a test"
          needs="testWebhook"
          act={() => kith().request('post', `${PATH}/test`, { id })}
        />
        {disabled ? (
          <ConfirmButton
            label="Enable"
            needs="changeWebhook"
            question={`Enable ${url}?`}
            act={change({ disabled: false })}
          >
            New events go to it again. Those that it missed are sent only if you replay them.
          </ConfirmButton>
        ) : (
          <ConfirmButton
            label="Disable"
            needs="changeWebhook"
            className="risky"
            question={`Disable ${url}?`}
            act={change({ disabled: true })}
          >
            Kith gives up on what waits now ({deliveries(pendingDeliveries)}), and on each event that comes while it is
            disabled. You can replay them after you enable it.
          </ConfirmButton>
        )}
        <ConfirmButton
          label="Rotate the secret"
          needs="rotateWebhookSecret"
          question={`Make a new secret for ${url}?`}
          act={rotate}
        >
          For one day, each request is signed with both the old secret and the new one.
        </ConfirmButton>
        <ConfirmButton
          label="Delete endpoint"
          needs="deleteWebhook"
          className="risky"
          question={`Delete ${url}?`}
          act={remove}
        >
          Its history is deleted too, and what waits now ({deliveries(pendingDeliveries)}) is never sent.
        </ConfirmButton>
      </div>
      {secret && <SecretDialog name="Signing secret" secret={secret} onClose={() => setSecret(undefined)} />}
    </Card>
  );
}

export function WebhookPage({ id }: { id: string }): ReactNode {
  return (
    <Loaded from={useRead(PATH, { id }, CLOSELY)}>
      {(endpoint) => (
        <>
          <EndpointCard endpoint={endpoint} />
          <Deliveries endpoint={endpoint} />
        </>
      )}
    </Loaded>
  );
}
