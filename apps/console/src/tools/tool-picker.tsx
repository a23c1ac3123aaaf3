import type { Action, Tool } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { ACTION_PATH, APPROVALS } from '../actions/action-editor.tsx';
import { kith, reader } from '../api/gateway.ts';
import { ONCE, useRead } from '../api/reading.ts';
import { type Draft, useDraft } from '../ui/draft.ts';
import { Check, Choice, Field, LongField, optionsOf } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Empty, Loaded } from '../ui/states.tsx';

interface Props {
  personaId: string;
  onDone(): void;
}

type Fields = Pick<Action, 'name' | 'description' | 'approval'> & { safeToRepeat: boolean };

function ToolFields({ draft: { bind } }: { draft: Draft<Fields> }): ReactNode {
  return (
    <>
      <LongField label="Description" rows={3} required hint="It goes into every prompt." {...bind('description')} />
      <Choice label="Needs a yes from" options={APPROVALS} {...bind('approval')} />
      <Check label="Safe to repeat: try again if an answer is lost" {...bind('safeToRepeat')} />
    </>
  );
}

function NewTool({ personaId: id, server, tool, onDone }: Props & { server: string; tool: Tool }): ReactNode {
  const draft = useDraft<Fields>(['new tool', id, server, tool.name], {
    name: tool.name
      .replace(/[^\w-]/g, '_')
      .replace(/^[^a-z]+/i, '')
      .slice(0, 64),
    description: tool.description,
    approval: tool.readOnly ? 'none' : 'operator',
    safeToRepeat: tool.safeToRepeat,
  });
  async function add(): Promise<void> {
    const { name, ...settings } = draft.values;
    const body = { ...settings, tool: { server, name: tool.name } };
    await kith().request('put', ACTION_PATH, { id, name: name.trim(), query: { replace: 'false' }, body });
  }
  return (
    <Form submit="Save action" draft={draft} onSubmit={add} onDone={onDone}>
      <Field label="Name" required {...draft.bind('name')} />
      <ToolFields draft={draft} />
    </Form>
  );
}

function ToolChoice({ server, ...props }: Props & { server: string }): ReactNode {
  const [chosen, choose] = useState('');
  return (
    <Loaded from={useRead('/v1/tool-servers/{id}/tools', { id: server, query: { limit: 1000 } }, ONCE)}>
      {({ data }) => {
        const tool = data.find(({ name }) => name === chosen) ?? data[0];
        if (!tool) return <Empty title="No tools">The server lists none.</Empty>;
        return (
          <>
            <Choice
              label="Tool"
              options={optionsOf(data.map(({ name }) => name))}
              value={tool.name}
              onChange={choose}
            />
            <NewTool key={tool.name} server={server} tool={tool} {...props} />
          </>
        );
      }}
    </Loaded>
  );
}

export function ToolPicker(props: Props): ReactNode {
  const [chosen, choose] = useState<string>();
  return (
    <Loaded from={useRead('/v1/tool-servers', { query: { limit: 1000 } })}>
      {({ data }) => {
        const server = chosen ?? data[0]?.id;
        if (!server) return <Empty title="No tool servers">Attach one under Operations.</Empty>;
        return (
          <>
            <Choice label="Server" options={optionsOf(data.map(({ id }) => id))} value={server} onChange={choose} />
            <ToolChoice key={server} server={server} {...props} />
          </>
        );
      }}
    </Loaded>
  );
}

const fieldsOf = ({ name, description, approval, safeToRepeat = false }: Action): Fields => ({
  name,
  description,
  approval,
  safeToRepeat,
});

export function ToolEditor({ personaId: id, action, onDone }: Props & { action: Action }): ReactNode {
  const draft = useDraft(['tool', id, action.name], fieldsOf(action));

  // The stored schema is sent back, or the route would copy the server's anew.
  async function save(): Promise<void> {
    const { data } = await reader().request('get', '/v1/personas/{id}/actions', { id });
    const latest = data.find(({ name, tool }) => name === action.name && tool);
    if (!latest) throw new Error('Someone has removed this action.');
    const { name, url: _, ...body } = { ...latest, ...draft.appliedTo(fieldsOf(latest)) };
    await kith().request('put', ACTION_PATH, { id, name, body });
  }
  return (
    <Form submit="Save action" draft={draft} onSubmit={save} onDone={onDone}>
      <ToolFields draft={draft} />
    </Form>
  );
}
