import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { kith, reader } from '../api/gateway.ts';
import { usePages } from '../api/reading.ts';
import { PersonaPicker } from '../persona/picker.tsx';
import { pathTo } from '../shell/address.ts';
import { DialogButton } from '../ui/buttons.tsx';
import { useDraft } from '../ui/draft.ts';
import { Choice, Field } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card, SectionHeader } from '../ui/layout.tsx';
import { byId, Paged } from '../ui/lists.tsx';
import { Empty } from '../ui/states.tsx';
import { RoomRow } from './room-row.tsx';
import { checkedCast, type Fields, NO_CAST, RESPONDS } from './settings.tsx';

const BLANK: Pick<Fields, 'name' | 'personaIds' | 'respond'> & { id: string } = {
  id: '',
  name: '',
  personaIds: [],
  respond: 'natural',
};

function NewRoom(): ReactNode {
  const draft = useDraft(['new room'], BLANK);
  const navigate = useNavigate();
  async function create(): Promise<void> {
    const { id, name, personaIds, respond } = draft.values;
    const body = {
      id: id.trim() || undefined,
      name: name.trim() || null,
      personaIds: checkedCast(personaIds),
      respond,
    };
    const room = await kith().request('post', '/v1/rooms', { body });
    draft.discard();
    await navigate(pathTo('rooms', room.id));
  }
  return (
    <Form submit="Create" needs="createRoom" draft={draft} onSubmit={create}>
      <Field label="Name" placeholder="Optional" {...draft.bind('name')} />
      <Field label="Id" placeholder="Optional" hint="Programs use it. It cannot be changed." {...draft.bind('id')} />
      <PersonaPicker ifNone={NO_CAST} {...draft.bind('personaIds')} />
      <Choice label="Who answers" options={RESPONDS} {...draft.bind('respond')} />
    </Form>
  );
}

export function RoomsPage(): ReactNode {
  const rooms = usePages(['rooms'], (query) => reader().request('get', '/v1/rooms', { query }));
  const empty = <Empty title="No rooms">A room is for a story game or a community.</Empty>;
  return (
    <div className="page">
      <SectionHeader title="Rooms" note="Several personas and users in one chat">
        <DialogButton label="New room" needs="createRoom" className="primary" title="New room">
          {() => <NewRoom />}
        </DialogButton>
      </SectionHeader>
      <Card title="Latest first">
        <Paged from={rooms} keyOf={byId} empty={empty}>
          {(room) => <RoomRow room={room} />}
        </Paged>
      </Card>
    </div>
  );
}
