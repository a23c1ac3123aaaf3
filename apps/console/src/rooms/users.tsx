import type { RoomUser } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith, reader } from '../api/gateway.ts';
import { usePages } from '../api/reading.ts';
import { ConfirmButton } from '../ui/buttons.tsx';
import { useDraft } from '../ui/draft.ts';
import { Field } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Paged, Row } from '../ui/lists.tsx';
import { Empty } from '../ui/states.tsx';
import { moment } from '../ui/wording.ts';
import { Speaker } from './names.tsx';

const ROOM_USER = '/v1/rooms/{id}/users/{userId}';

function UserRow({ id, user }: { id: string; user: RoomUser }): ReactNode {
  const { userId, lastMessageAt } = user;
  return (
    <Row
      title={<Speaker of={user} />}
      note={lastMessageAt ? `Last wrote at ${moment(lastMessageAt)}` : 'Has not written'}
    >
      <ConfirmButton
        label="Dismiss"
        needs="dismissRoomUser"
        className="risky"
        question={`Dismiss ${userId}?`}
        act={() => kith().request('delete', ROOM_USER, { id, userId })}
      >
        Their tokens no longer reach this room. Their messages stay, and a line that a key posts for them admits them
        again.
      </ConfirmButton>
    </Row>
  );
}

function Admit({ id }: { id: string }): ReactNode {
  const draft = useDraft(['admit', id], { userId: '' });
  function admit(): unknown {
    const userId = draft.values.userId.trim();
    if (/^\.{0,2}$/.test(userId)) throw new Error('An id cannot be blank, or only one or two dots.');
    return kith().request('put', ROOM_USER, { id, userId });
  }
  return (
    <Card title="Admit a user">
      <Form submit="Admit" needs="admitRoomUser" draft={draft} done="Admitted" onSubmit={admit}>
        <Field label="User id" required hint="Their tokens can then read and write here." {...draft.bind('userId')} />
      </Form>
    </Card>
  );
}

export function RoomUsers({ id }: { id: string }): ReactNode {
  const users = usePages(['users', id], (query) => reader().request('get', '/v1/rooms/{id}/users', { id, query }));
  const empty = <Empty title="No users yet">A line that a key posts for a user admits them.</Empty>;
  return (
    <div className="split">
      <Card title="Users">
        <Paged from={users} keyOf={({ userId }) => userId} empty={empty}>
          {(user) => <UserRow id={id} user={user} />}
        </Paged>
      </Card>
      <Admit id={id} />
    </div>
  );
}
