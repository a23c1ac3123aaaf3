import type { Key, Role } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { usePages } from '../api/use-pages.ts';
import { ConfirmButton } from '../ui/action-button.tsx';
import { Choice, Field, Form, type Values } from '../ui/form.tsx';
import { Card, Row } from '../ui/layout.tsx';
import { Badge, Empty, Paged } from '../ui/states.tsx';
import { figure, moment } from '../ui/wording.ts';
import { SecretDialog } from './secret-dialog.tsx';

const ROLES: Record<Role, string> = { chat: 'Chat', read: 'Read only', admin: 'Admin' };

function summaryOf({ hint, role, personaIds, requestsPerMinute, createdAt }: Key): string {
  const limit = requestsPerMinute && `${figure(requestsPerMinute)} a minute`;
  return [`…${hint}`, ROLES[role], personaIds?.join(', ') ?? 'Every persona', limit, moment(createdAt)]
    .filter(Boolean)
    .join(' · ');
}

export function Keys(): ReactNode {
  const [secret, setSecret] = useState<string>();
  const keys = usePages('keys', (query) => kith().request('get', '/v1/keys', { query }));
  const revoke = (id: string): Promise<void> => kith().request('delete', '/v1/keys/{id}', { id }).then(keys.reload);

  async function create(values: Values): Promise<void> {
    const body = {
      name: values.text('name'),
      role: values.choice('role', ROLES),
      personaIds: values.list('personaIds'),
      requestsPerMinute: values.number('requestsPerMinute'),
    };
    setSecret((await kith().request('post', '/v1/keys', { body })).key);
    await keys.reload();
  }

  return (
    <div className="split">
      <Card title="API keys">
        <Paged
          from={keys}
          empty={<Empty title="Only the first admin key exists">Give each application its own.</Empty>}
        >
          {(key) => (
            <Row key={key.id} title={<strong>{key.name || key.id}</strong>} note={summaryOf(key)}>
              {key.revokedAt ? (
                <Badge>Revoked</Badge>
              ) : (
                <ConfirmButton label="Revoke" act={() => revoke(key.id)}>
                  This key stops working, and so does every token that it made.
                </ConfirmButton>
              )}
            </Row>
          )}
        </Paged>
      </Card>
      <Card title="New key">
        <Form submit="Create key" clears onSubmit={create}>
          <Field label="Name" name="name" required />
          <Choice label="Role" name="role" options={ROLES} />
          <Field label="Personas" name="personaIds" placeholder="All" hint="Ids, parted by commas." />
          <Field label="Requests a minute" name="requestsPerMinute" type="number" min={1} placeholder="No limit" />
        </Form>
      </Card>
      {secret && <SecretDialog name="Secret key" secret={secret} onClose={() => setSecret(undefined)} />}
    </div>
  );
}
