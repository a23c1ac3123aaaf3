import type { Pace, Respond, Room, RoomChange } from '@kith/contracts';
import { LIMITS } from '@kith/contracts/limits';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { kith, reader } from '../api/gateway.ts';
import { CollectionChecks, useAllCollections } from '../knowledge/persona-collections.tsx';
import { PACES } from '../persona/fields.tsx';
import { PersonaPicker } from '../persona/picker.tsx';
import { ConfirmButton } from '../ui/buttons.tsx';
import { type Bound, useDraft } from '../ui/draft.ts';
import { Choice, Field, jsonIn, jsonText, LongField, numberIn } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { castName, titleOf } from './names.tsx';

export const RESPONDS: Record<Respond, string> = {
  natural: 'Whom a line seems meant for',
  mentioned: 'Only those that it names',
  all: 'Every persona',
  manual: 'Nobody, until you ask',
};

export const NO_CAST = 'Nobody yet';

export function checkedCast(personaIds: string[]): string[] {
  if (personaIds.length === 0) throw new Error('A room needs a persona. Tick at least one.');
  return personaIds;
}

export type Fields = Pick<Room, 'personaIds' | 'respond' | 'collections'> & { pace: Pace | '' } & Record<
    'name' | 'context' | 'relayDepth' | 'repliesPerMinute' | 'state',
    string
  >;

const fieldsOf = (room: Room): Fields => ({
  name: room.name ?? '',
  personaIds: room.personaIds,
  respond: room.respond,
  relayDepth: String(room.relayDepth),
  repliesPerMinute: String(room.repliesPerMinute),
  pace: room.pace ?? '',
  context: room.context ?? '',
  collections: room.collections,
  state: jsonText(room.state),
});

function changeOf(edits: Partial<Fields>): RoomChange {
  const { name, personaIds, relayDepth = '', repliesPerMinute = '', pace, context, state, ...plain } = edits;
  return {
    ...plain,
    personaIds: personaIds && checkedCast(personaIds),
    relayDepth: numberIn(relayDepth),
    repliesPerMinute: numberIn(repliesPerMinute),
    ...(name !== undefined && { name: name.trim() || null }),
    ...(pace !== undefined && { pace: pace || null }),
    ...(context !== undefined && { context: context.trim() || null }),
    ...(state !== undefined && { state: jsonIn(state, 'The state') }),
  };
}

function Knowledge(picked: Bound<string[]>): ReactNode {
  const offered = useAllCollections().data;
  return (
    <fieldset className="picker">
      <legend>Knowledge</legend>
      {offered && <CollectionChecks offered={offered} picked={picked} />}
      <small>Every persona here draws on its own collections, and on {picked.value.join(', ') || 'no other'}.</small>
    </fieldset>
  );
}

function SettingsForm({ room }: { room: Room }): ReactNode {
  const { id } = room;
  const draft = useDraft(['room', id, room.createdAt], fieldsOf(room));
  const { bind, values } = draft;
  async function save(): Promise<void> {
    const latest = await reader().request('get', '/v1/rooms/{id}', { id });
    await kith().request('patch', '/v1/rooms/{id}', { id, body: changeOf(draft.changesTo(fieldsOf(latest))) });
  }
  const leaving = room.personaIds.filter((personaId) => !values.personaIds.includes(personaId));
  const ask = {
    question: `Take ${leaving.map((personaId) => castName(room, personaId)).join(', ')} out of the room?`,
    effects: 'Their lines stay. Their turns and traces in this room are deleted, and a reply under way is never sent.',
  };
  return (
    <Form
      submit="Save"
      needs="changeRoom"
      draft={draft}
      ask={leaving[0] ? ask : undefined}
      done="Saved"
      onSubmit={save}
    >
      <Field label="Name" {...bind('name')} />
      <PersonaPicker ifNone={NO_CAST} {...bind('personaIds')} />
      <div className="columns">
        <Choice label="Who answers" options={RESPONDS} {...bind('respond')} />
        <Choice label="Pace" options={{ '': "Each persona's own", ...PACES }} {...bind('pace')} />
        <Field
          label="Relay depth"
          hint="How many times in a row personas may answer each other."
          type="number"
          required
          min={0}
          max={LIMITS.relayDepth}
          {...bind('relayDepth')}
        />
        <Field
          label="Replies a minute"
          hint="Further replies wait."
          type="number"
          required
          min={1}
          max={LIMITS.repliesPerMinute}
          {...bind('repliesPerMinute')}
        />
      </div>
      <LongField label="Context" rows={3} hint="The scene. It is in every prompt of this room." {...bind('context')} />
      <Knowledge {...bind('collections')} />
      {room.state && (
        <LongField
          label="State"
          className="code"
          spellCheck={false}
          hint="Empty it to go back to the defaults."
          {...bind('state')}
        />
      )}
    </Form>
  );
}

export function RoomSettings({ room }: { room: Room }): ReactNode {
  const navigate = useNavigate();
  async function remove(): Promise<void> {
    await kith().request('delete', '/v1/rooms/{id}', { id: room.id });
    await navigate('/rooms');
  }
  return (
    <>
      <Card title="Settings">
        <SettingsForm room={room} />
      </Card>
      <div className="line">
        <ConfirmButton
          label="Delete room"
          needs="deleteRoom"
          className="risky"
          question={`Delete ${titleOf(room)}?`}
          act={remove}
        >
          It is deleted with its messages, turns, events and memories. Its personas stay. This cannot be undone.
        </ConfirmButton>
      </div>
    </>
  );
}
