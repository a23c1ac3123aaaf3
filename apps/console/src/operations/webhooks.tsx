import type { EventType, Webhook } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { usePages } from '../api/use-pages.ts';
import { href } from '../shell/route.ts';
import { Field, Form, type Values } from '../ui/form.tsx';
import { Card, Row } from '../ui/layout.tsx';
import { Badge, Empty, Paged } from '../ui/states.tsx';
import { moment } from '../ui/wording.ts';
import { SecretDialog } from './secret-dialog.tsx';

const REFRESH_MS = 10_000;

export function Health({ webhook: { disabled, disabledReason, failingSince } }: { webhook: Webhook }): ReactNode {
  if (disabled) return <Badge tone="warn">Disabled{disabledReason !== 'operator' && `: ${disabledReason}`}</Badge>;
  return failingSince ? (
    <Badge tone="bad">Failing since {moment(failingSince)}</Badge>
  ) : (
    <Badge tone="good">Active</Badge>
  );
}

export const subscriptionOf = ({ events, personaIds }: Webhook): string =>
  `${events?.join(', ') ?? 'Every event'} · ${personaIds?.join(', ') ?? 'Every persona'}`;

export function Webhooks(): ReactNode {
  const [secret, setSecret] = useState<string>();
  const webhooks = usePages('webhooks', (query) => kith().request('get', '/v1/webhooks', { query }), REFRESH_MS);

  async function create(values: Values): Promise<void> {
    // The gateway refuses an unknown type, and names the ones that it has.
    const events = values.list('events') as EventType[] | null;
    const body = { url: values.text('url'), events, personaIds: values.list('personaIds') };
    setSecret((await kith().request('post', '/v1/webhooks', { body })).secret);
    await webhooks.reload();
  }

  return (
    <div className="split">
      <Card title="Endpoints">
        <Paged
          from={webhooks}
          empty={<Empty title="No endpoints">Add one, and your application gets every bubble.</Empty>}
        >
          {(webhook) => (
            <Row
              key={webhook.id}
              title={
                <a className="name" href={href('operations', 'webhooks', webhook.id)}>
                  {webhook.url}
                </a>
              }
              note={subscriptionOf(webhook)}
            >
              <Health webhook={webhook} />
            </Row>
          )}
        </Paged>
      </Card>
      <Card title="New endpoint">
        <Form submit="Add endpoint" clears onSubmit={create}>
          <Field label="URL" name="url" type="url" required placeholder="https://example.com/kith" />
          <Field label="Events" name="events" placeholder="All" hint="Such as message.sent, turn.failed" />
          <Field label="Personas" name="personaIds" placeholder="All" hint="Ids, parted by commas." />
        </Form>
      </Card>
      {secret && <SecretDialog name="Signing secret" secret={secret} onClose={() => setSecret(undefined)} />}
    </div>
  );
}
