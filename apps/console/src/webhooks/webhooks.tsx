import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { kith, reader } from '../api/gateway.ts';
import { usePages } from '../api/reading.ts';
import { checkPicked } from '../persona/picker.tsx';
import { pathTo } from '../shell/address.ts';
import { useDraft } from '../ui/draft.ts';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { SecretDialog } from '../ui/secret-dialog.tsx';
import { Empty } from '../ui/states.tsx';
import { EndpointFields, fieldsOf, settingsOf } from './endpoint-fields.tsx';
import { Health, Subscription } from './summary.tsx';

function NewEndpoint(): ReactNode {
  const [secret, setSecret] = useState<string>();
  const draft = useDraft(['new endpoint'], fieldsOf());

  async function create(): Promise<void> {
    await checkPicked(draft.values.personaIds);
    const { url = '', ...settings } = settingsOf(draft.values);
    setSecret((await kith().request('post', '/v1/webhooks', { body: { url, ...settings } })).secret);
  }
  return (
    <Card title="New endpoint">
      <Form submit="Add endpoint" needs="createWebhook" draft={draft} onSubmit={create}>
        <EndpointFields draft={draft} />
      </Form>
      {secret && <SecretDialog name="Signing secret" secret={secret} onClose={() => setSecret(undefined)} />}
    </Card>
  );
}

export function Webhooks(): ReactNode {
  const webhooks = usePages(['webhooks'], (query) => reader().request('get', '/v1/webhooks', { query }));
  const empty = <Empty title="No endpoints">Add one, and your application gets every bubble.</Empty>;
  return (
    <div className="split">
      <Card title="Endpoints">
        <Paged from={webhooks} keyOf={byId} empty={empty}>
          {(webhook) => (
            <Row
              title={
                <Link className="name" to={pathTo('operations', 'webhooks', webhook.id)}>
                  {webhook.url}
                </Link>
              }
              note={<Subscription webhook={webhook} />}
            >
              <Health webhook={webhook} />
            </Row>
          )}
        </Paged>
      </Card>
      <NewEndpoint />
    </div>
  );
}
