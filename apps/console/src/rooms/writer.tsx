import type { Room } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import useSessionStorageState from 'use-session-storage-state';
import { kith } from '../api/gateway.ts';
import { useRead } from '../api/reading.ts';
import { CONSOLE_USER } from '../chat/use-outbox.ts';
import { DialogButton } from '../ui/buttons.tsx';
import { type Bound, useDraft } from '../ui/draft.ts';
import { Choice, Field, LongField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { castName, castOptions, Speaker } from './names.tsx';

/** Whom the operator writes as: a user, or one of the room's personas. */
export type Writer = { userId: string; userName?: string | undefined } | { personaId: string };

/** Keeps the choice of a writer until the tab closes. A persona that has left the room is no longer written as. */
export function useWriter({ id, personaIds }: Room): Bound<Writer> {
  const [kept, onChange] = useSessionStorageState<Writer>(`kith.writer ${id}`);
  const isUsable = kept && ('userId' in kept || personaIds.includes(kept.personaId));
  return { value: isUsable ? kept : { userId: CONSOLE_USER }, onChange };
}

export const nameOf = (room: Room, writer: Writer): string =>
  'personaId' in writer ? castName(room, writer.personaId) : (writer.userName ?? writer.userId);

export function WriterName({ room, writer }: { room: Room; writer: Writer }): ReactNode {
  return <Speaker of={{ ...writer, name: nameOf(room, writer) }} />;
}

/** This comes before each persona's id among the options, since an object puts keys that are numbers first. */
const AS = 'as ';

function SwitchForm({ room, writer, close }: { room: Room; writer: Bound<Writer>; close(): void }): ReactNode {
  const now = writer.value;
  const [chosen, choose] = useState('personaId' in now ? AS + now.personaId : '');
  const [userId, setUserId] = useState('userId' in now ? now.userId : CONSOLE_USER);
  const [name, setName] = useState(('userId' in now && now.userName) || '');
  const users = useRead('/v1/rooms/{id}/users', { id: room.id }).data?.data ?? [];

  function pickUser(id: string): void {
    setUserId(id);
    // A line renames its user, so one user's name must not be carried over to the next.
    setName(users.find((user) => user.userId === id)?.name ?? '');
  }
  const user = { userId: userId.trim() || CONSOLE_USER, userName: name.trim() || undefined };
  return (
    <Form
      submit="Switch"
      onSubmit={() => writer.onChange(chosen ? { personaId: chosen.slice(AS.length) } : user)}
      onDone={close}
    >
      <Choice
        label="Write as"
        hint={chosen ? 'The persona says exactly your text, also while the room is paused.' : undefined}
        options={{ '': 'A user', ...castOptions(room, AS) }}
        value={chosen}
        onChange={choose}
      />
      {!chosen && (
        <>
          <Field
            label="User id"
            required
            hint="Your lines count as this user's own, and admit them to the room."
            suggestions={users.map((known) => known.userId)}
            value={userId}
            onChange={pickUser}
          />
          <Field label="Name" placeholder="Optional" value={name} onChange={setName} />
        </>
      )}
    </Form>
  );
}

function SpeakForm({ room, close }: { room: Room; close(): void }): ReactNode {
  const [first = ''] = room.personaIds;
  const draft = useDraft(['speak', room.id], { personaId: first, instruction: '' });
  const { personaId, instruction } = draft.values;
  const body = { personaId, instruction: instruction.trim() || undefined };
  const ask = (): unknown => kith().request('post', '/v1/rooms/{id}/turns', { id: room.id, body });
  return (
    <Form submit="Have it speak" draft={draft} onSubmit={ask} onDone={close}>
      <Choice label="Persona" options={castOptions(room)} {...draft.bind('personaId')} />
      <LongField label="About" rows={2} placeholder="Optional" {...draft.bind('instruction')} />
    </Form>
  );
}

/** Says whom the operator writes as, and offers the other ways to make a line. */
export function WriterBar({ room, writer }: { room: Room; writer: Bound<Writer> }): ReactNode {
  return (
    <div className="line above-composer">
      <span className="grow clipped">
        As <WriterName room={room} writer={writer.value} />
      </span>
      <DialogButton label="Switch" className="link" title="Write as someone else">
        {(close) => <SwitchForm room={room} writer={writer} close={close} />}
      </DialogButton>
      <DialogButton label="Have one speak" needs="requestRoomTurn" className="link" title="Have a persona speak">
        {(close) => <SpeakForm room={room} close={close} />}
      </DialogButton>
    </div>
  );
}
