import type { Action, Persona } from '@kith/contracts';
import { type ReactNode, useMemo, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { useRead } from '../api/reading.ts';
import { ToolEditor, ToolPicker } from '../tools/tool-picker.tsx';
import { ConfirmButton, DialogButton } from '../ui/buttons.tsx';
import { Card } from '../ui/layout.tsx';
import { List, Row } from '../ui/lists.tsx';
import { SecretDialog } from '../ui/secret-dialog.tsx';
import { Badge, Empty, Loaded } from '../ui/states.tsx';
import { counted, joined } from '../ui/wording.ts';
import { ACTION_PATH, ActionEditor, NewAction } from './action-editor.tsx';

const BUILT_IN = {
  search_memory: ['Search memory', 'Looks for more than its turn recalled.'],
  web_search: ['Search the web', 'Asks your SearXNG, and reads a few snippets.'],
  set_reminder: ['Set a reminder', 'Texts the user at a time that they ask for.'],
  hand_off: ['Hand off to a human', 'Pauses the conversation until you resume it.'],
};

function RemovedWith({ personaId, name }: { personaId: string; name: string }): ReactNode {
  const { data: page } = useRead('/v1/action-calls', { query: { personaId, status: 'waiting', limit: 1000 } });
  const waiting = page?.data.filter((call) => call.name === name).length;
  return `The persona can no longer use it. ${waiting ? `This ends ${counted(waiting, 'call')} waiting for a decision.` : 'A call that has not run never will.'}`;
}

function RemoveButton({ label, persona, name }: { label: string; persona: Persona; name: string }): ReactNode {
  return (
    <ConfirmButton
      label={label}
      needs="deleteAction"
      className="risky"
      question={`Take ${name} from ${persona.displayName}?`}
      act={() => kith().request('delete', ACTION_PATH, { id: persona.id, name })}
    >
      <RemovedWith personaId={persona.id} name={name} />
    </ConfirmButton>
  );
}

const titleOf = ({ name, approval }: Action): ReactNode => (
  <>
    <strong>{name}</strong> {approval !== 'none' && <Badge>Asks the {approval}</Badge>}
  </>
);

function PickedTools({ persona, actions }: { persona: Persona; actions: Action[] }): ReactNode {
  const picked = useMemo(() => actions.filter(({ tool }) => tool), [actions]);
  // A key that may not list a server's tools may not pick or change one either.
  const add = (
    <DialogButton label="Pick a tool" needs="listTools" title="New action from a tool">
      {(close) => <ToolPicker personaId={persona.id} onDone={close} />}
    </DialogButton>
  );
  const empty = <Empty title="No tools">Pick one from an MCP server that is attached under Operations.</Empty>;
  return (
    <Card title="Tools" action={add}>
      <List items={picked} keyOf={({ name }) => name} empty={empty}>
        {(action) => {
          const { name, description, tool, safeToRepeat } = action;
          const note = joined(
            description,
            `${tool?.name} of ${tool?.server}`,
            safeToRepeat ? 'Safe to repeat' : 'Never repeated',
          );
          return (
            <Row title={titleOf(action)} note={note}>
              <DialogButton label="Edit" needs="listTools" title={`Edit ${name}`}>
                {(close) => <ToolEditor personaId={persona.id} action={action} onDone={close} />}
              </DialogButton>
              <RemoveButton label="Remove" persona={persona} name={name} />
            </Row>
          );
        }}
      </List>
    </Card>
  );
}

function OwnActions({ persona, actions }: { persona: Persona; actions: Action[] }): ReactNode {
  const { id } = persona;
  const [secret, setSecret] = useState<string | null>(null);
  const own = useMemo(() => actions.filter(({ url }) => url !== null), [actions]);
  const rotate = async (name: string): Promise<void> =>
    setSecret((await kith().request('post', `${ACTION_PATH}/rotate`, { id, name, body: {} })).secret);
  const add = (
    <DialogButton label="Add action" needs="putAction" title="New action">
      {(close) => (
        <NewAction
          id={id}
          onAdded={(made) => {
            close();
            setSecret(made);
          }}
        />
      )}
    </DialogButton>
  );
  return (
    <Card title="Your actions" action={add}>
      <List
        items={own}
        keyOf={({ name }) => name}
        empty={<Empty title="No actions">Give it a URL to call, and say when.</Empty>}
      >
        {(action) => {
          const { name, description, url } = action;
          return (
            <Row title={titleOf(action)} note={joined(description, url)}>
              <DialogButton label="Edit" needs="putAction" title={`Edit ${name}`}>
                {(close) => <ActionEditor id={id} action={action} onDone={close} />}
              </DialogButton>
              <ConfirmButton
                label="Rotate the secret"
                needs="rotateActionSecret"
                question={`Make a new secret for ${name}?`}
                act={() => rotate(name)}
              >
                For one day, each call to {url} is signed with both the old secret and the new one.
              </ConfirmButton>
              <RemoveButton label="Remove" persona={persona} name={name} />
            </Row>
          );
        }}
      </List>
      {secret && <SecretDialog name="Signing secret" secret={secret} onClose={() => setSecret(null)} />}
    </Card>
  );
}

export function Actions({ persona }: { persona: Persona }): ReactNode {
  const { id } = persona;
  const turnOn = (name: string): unknown =>
    kith().request('put', ACTION_PATH, { id, name, query: { replace: 'false' }, body: {} });
  return (
    <Loaded from={useRead('/v1/personas/{id}/actions', { id })}>
      {({ data }) => (
        <div className="split">
          <div className="stack">
            <OwnActions persona={persona} actions={data} />
            <PickedTools persona={persona} actions={data} />
          </div>
          <Card title="Built in">
            <ul className="rows">
              {Object.entries(BUILT_IN).map(([name, [title, note]]) => (
                <Row key={name} title={title} note={note}>
                  {data.some((action) => action.name === name && !action.url && !action.tool) ? (
                    <RemoveButton label="Turn off" persona={persona} name={name} />
                  ) : (
                    <ConfirmButton
                      label="Turn on"
                      needs="putAction"
                      question={`Give ${name} to ${persona.displayName}?`}
                      act={() => turnOn(name)}
                    >
                      {note} It can do so in every chat.
                    </ConfirmButton>
                  )}
                </Row>
              ))}
            </ul>
          </Card>
        </div>
      )}
    </Loaded>
  );
}
