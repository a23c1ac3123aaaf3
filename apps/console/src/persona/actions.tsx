import type { Action, ActionSettings, Approval } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { useLoad } from '../api/use-load.ts';
import { SecretDialog } from '../operations/secret-dialog.tsx';
import { ActionButton, ConfirmButton } from '../ui/action-button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Choice, Field, Form, LongField, type Values } from '../ui/form.tsx';
import { Card, Row } from '../ui/layout.tsx';
import { Badge, Empty, Loaded } from '../ui/states.tsx';

const ROUTE = '/v1/personas/{id}/actions/{name}';

const BUILT_IN = {
  search_memory: ['Search memory', 'Looks for more than its turn recalled.'],
  set_reminder: ['Set a reminder', 'Texts the user at a time that they ask for.'],
  hand_off: ['Hand off to a human', 'Pauses the conversation until you resume it.'],
};

const APPROVALS: Record<Approval, string> = { none: 'Nobody', user: 'The user', operator: 'An operator' };

function schemaIn(text: string): ActionSettings['parameters'] {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch (error) {
    throw new Error(`The schema is not valid JSON: ${(error as Error).message}`);
  }
}

function Editor({
  action,
  onSave,
}: {
  action: Partial<Action>;
  onSave(name: string, body: ActionSettings): unknown;
}): ReactNode {
  const save = (values: Values): unknown =>
    onSave(values.text('name'), {
      description: values.text('description'),
      url: values.text('url'),
      parameters: schemaIn(values.text('parameters')),
      approval: values.choice('approval', APPROVALS),
      expirySeconds: action.expirySeconds,
      timeoutSeconds: action.timeoutSeconds,
    });
  // A list hides a URL's password, so such a URL has to be typed again.
  const url = action.url?.includes(':***@') ? '' : (action.url ?? '');
  return (
    <Form submit="Save action" onSubmit={save}>
      <Field
        label="Name"
        name="name"
        required
        readOnly={Boolean(action.name)}
        defaultValue={action.name}
        placeholder="book_table"
      />
      <LongField
        label="Description"
        name="description"
        rows={2}
        required
        defaultValue={action.description}
        hint="Tells the model what it does, and when to use it."
      />
      <Field label="URL" name="url" type="url" required defaultValue={url} placeholder="https://example.com/book" />
      <LongField
        label="Arguments"
        name="parameters"
        defaultValue={JSON.stringify(action.parameters, null, 2)}
        hint="A JSON Schema of an object. Leave it empty for none."
      />
      <Choice label="Needs a yes from" name="approval" options={APPROVALS} defaultValue={action.approval} />
    </Form>
  );
}

export function Actions({ personaId: id }: { personaId: string }): ReactNode {
  const [edited, setEdited] = useState<Partial<Action>>();
  const [secret, setSecret] = useState<string | null>(null);
  const actions = useLoad(id, () => kith().request('get', '/v1/personas/{id}/actions', { id }));
  const remove = (name: string): Promise<void> => kith().request('delete', ROUTE, { id, name }).then(actions.reload);

  async function save(name: string, body: ActionSettings): Promise<void> {
    const isNew = !actions.data?.data.some((action) => action.name === name);
    const saved = await kith().request('put', ROUTE, { id, name, body });
    setEdited(undefined);
    setSecret(isNew ? saved.secret : null);
    await actions.reload();
  }

  const add = (
    <button type="button" onClick={() => setEdited({})}>
      Add action
    </button>
  );
  return (
    <Loaded from={actions}>
      {({ data }) => (
        <div className="split">
          <Card title="Your actions" action={add}>
            {data.every(({ url }) => url === null) && (
              <Empty title="No actions">Give it a URL to call, and say when.</Empty>
            )}
            <ul className="rows">
              {data
                .filter(({ url }) => url !== null)
                .map((action) => (
                  <Row
                    key={action.name}
                    title={<strong>{action.name}</strong>}
                    note={`${action.description} · ${action.url}`}
                  >
                    {action.approval !== 'none' && <Badge>Asks the {action.approval}</Badge>}
                    <button type="button" onClick={() => setEdited(action)}>
                      Edit
                    </button>
                    <ConfirmButton label="Remove" act={() => remove(action.name)}>
                      Its calls that have not run never will.
                    </ConfirmButton>
                  </Row>
                ))}
            </ul>
          </Card>
          <Card title="Built in">
            <ul className="rows">
              {Object.entries(BUILT_IN).map(([name, [title, note]]) => (
                <Row key={name} title={title} note={note}>
                  {data.some((action) => action.name === name) ? (
                    <ActionButton label="Turn off" act={() => remove(name)} />
                  ) : (
                    <ActionButton label="Turn on" act={() => save(name, {})} />
                  )}
                </Row>
              ))}
            </ul>
          </Card>
          {edited && (
            <Dialog title={edited.name ?? 'New action'} onClose={() => setEdited(undefined)}>
              <Editor action={edited} onSave={save} />
            </Dialog>
          )}
          {secret && <SecretDialog name="Signing secret" secret={secret} onClose={() => setSecret(null)} />}
        </div>
      )}
    </Loaded>
  );
}
