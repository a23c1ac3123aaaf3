import type { Action, ActionSettings, Approval } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith, reader } from '../api/gateway.ts';
import { type Draft, useDraft } from '../ui/draft.ts';
import { Choice, Field, jsonText, LongField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';

export const ACTION_PATH = '/v1/personas/{id}/actions/{name}';

export const APPROVALS: Record<Approval, string> = { none: 'Nobody', user: 'The user', operator: 'An operator' };

type Fields = Record<'name' | 'description' | 'url' | 'parameters', string> & { approval: Approval };

const fieldsOf = (action?: Action): Fields => ({
  name: action?.name ?? '',
  description: action?.description ?? '',
  url: action?.url ?? '',
  parameters: jsonText(action?.parameters),
  approval: action?.approval ?? 'none',
});

function settingsOf({ description, url, parameters, approval }: Fields): ActionSettings {
  try {
    return {
      description,
      url: url.trim(),
      approval,
      parameters: parameters.trim() ? JSON.parse(parameters) : undefined,
    };
  } catch (error) {
    throw new Error(`The schema is not valid JSON: ${(error as Error).message}`);
  }
}

function ActionFields({ draft: { bind } }: { draft: Draft<Fields> }): ReactNode {
  return (
    <>
      <LongField
        label="Description"
        rows={2}
        required
        hint="Tells the model what it does, and when to use it."
        {...bind('description')}
      />
      <Field label="URL" type="url" required placeholder="https://example.com/book" {...bind('url')} />
      <LongField
        label="Arguments"
        hint="A JSON Schema of an object. Leave it empty for none."
        {...bind('parameters')}
      />
      <Choice label="Needs a yes from" options={APPROVALS} {...bind('approval')} />
    </>
  );
}

export function NewAction({ id, onAdded }: { id: string; onAdded(secret: string | null): void }): ReactNode {
  const draft = useDraft(['new action', id], fieldsOf());
  async function add(): Promise<void> {
    const request = { id, name: draft.values.name.trim(), query: { replace: 'false' }, body: settingsOf(draft.values) };
    onAdded((await kith().request('put', ACTION_PATH, request)).secret);
  }
  return (
    <Form submit="Save action" draft={draft} onSubmit={add}>
      <Field label="Name" required placeholder="book_table" {...draft.bind('name')} />
      <ActionFields draft={draft} />
    </Form>
  );
}

export function ActionEditor({ id, action, onDone }: { id: string; action: Action; onDone(): void }): ReactNode {
  const { name } = action;
  const draft = useDraft(['action', id, name], fieldsOf(action));
  const { approval } = draft.changes;
  const ask = approval && {
    question: `Change who approves ${name}?`,
    effects: `It needs a yes from ${APPROVALS[action.approval].toLowerCase()} now. New calls will need one from ${APPROVALS[approval].toLowerCase()}.`,
  };

  // The route replaces the whole action, so the edits are laid over the action as it is now.
  async function save(): Promise<void> {
    const { data } = await reader().request('get', '/v1/personas/{id}/actions', { id });
    const latest = data.find((other) => other.name === name);
    if (!latest) throw new Error('Someone has removed this action.');
    const { expirySeconds, timeoutSeconds } = latest;
    const settings = settingsOf(draft.appliedTo(fieldsOf(latest)));
    await kith().request('put', ACTION_PATH, { id, name, body: { ...settings, expirySeconds, timeoutSeconds } });
  }
  return (
    <Form submit="Save action" draft={draft} ask={ask} onSubmit={save} onDone={onDone}>
      <ActionFields draft={draft} />
    </Form>
  );
}
