import type { Key, Role } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { currentKey } from '../api/credentials.ts';
import { kith, reader } from '../api/gateway.ts';
import { usePages } from '../api/reading.ts';
import { PersonaNames } from '../persona/names.tsx';
import { checkPicked, orEvery, PersonaPicker } from '../persona/picker.tsx';
import { ConfirmButton } from '../ui/buttons.tsx';
import { useDraft } from '../ui/draft.ts';
import { Choice, Field, numberIn } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { SecretDialog } from '../ui/secret-dialog.tsx';
import { Badge, Empty } from '../ui/states.tsx';
import { figure, joined, moment } from '../ui/wording.ts';

const ROLES: Record<Role, string> = { chat: 'Chat', read: 'Read only', admin: 'Admin' };

function KeyRow({ apiKey }: { apiKey: Key }): ReactNode {
  const { id, name, hint, role, personaIds, requestsPerMinute, createdAt, revokedAt } = apiKey;
  const limit = requestsPerMinute && `${figure(requestsPerMinute)} a minute`;
  const note = (
    <>
      {joined(`…${hint}`, ROLES[role], limit, moment(createdAt))} · <PersonaNames ids={personaIds} />
    </>
  );
  return (
    <Row title={<strong>{name || id}</strong>} note={note}>
      {revokedAt ? (
        <Badge>Revoked</Badge>
      ) : (
        <ConfirmButton
          label="Revoke"
          needs="revokeKey"
          className="risky"
          question={`Revoke “${name || id}”?`}
          act={() => kith().request('delete', '/v1/keys/{id}', { id })}
        >
          The key that ends in {hint} stops working, and so does every token that it made.
          {currentKey().endsWith(hint) && ' You are signed in with it.'}
        </ConfirmButton>
      )}
    </Row>
  );
}

function NewKey(): ReactNode {
  const [secret, setSecret] = useState<string>();
  const draft = useDraft(['new key'], { name: '', role: 'chat' as Role, personaIds: [] as string[], limit: '' });

  async function create(): Promise<void> {
    const { name, role, personaIds, limit } = draft.values;
    await checkPicked(personaIds);
    const body = { name: name.trim(), role, personaIds: orEvery(personaIds), requestsPerMinute: numberIn(limit) };
    setSecret((await kith().request('post', '/v1/keys', { body })).key);
  }
  return (
    <Card title="New key">
      <Form submit="Create key" needs="createKey" draft={draft} onSubmit={create}>
        <Field label="Name" required {...draft.bind('name')} />
        <Choice label="Role" options={ROLES} {...draft.bind('role')} />
        <PersonaPicker {...draft.bind('personaIds')} />
        <Field label="Requests a minute" type="number" min={1} placeholder="No limit" {...draft.bind('limit')} />
      </Form>
      {secret && <SecretDialog name="Secret key" secret={secret} onClose={() => setSecret(undefined)} />}
    </Card>
  );
}

export function Keys(): ReactNode {
  const keys = usePages(['keys'], (query) => reader().request('get', '/v1/keys', { query }));
  const empty = <Empty title="Only the first admin key exists">Give each application its own.</Empty>;
  return (
    <div className="split">
      <Card title="API keys">
        <Paged from={keys} keyOf={byId} empty={empty}>
          {(key) => <KeyRow apiKey={key} />}
        </Paged>
      </Card>
      <NewKey />
    </div>
  );
}
