import type { Room } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { hasCode } from '../api/errors.ts';
import { CLOSELY, useRead } from '../api/reading.ts';
import { Digests } from '../digests/digests.tsx';
import { MemoryList } from '../memory/memory-list.tsx';
import { pathTo, usePathParts } from '../shell/address.ts';
import { Triggers } from '../triggers/triggers.tsx';
import { Card, Tabs } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { titleOf } from './names.tsx';
import { RoomChat } from './room-chat.tsx';
import { castLine, PausedBadge, PauseOrResumeRoom } from './room-row.tsx';
import { RoomSettings } from './settings.tsx';
import { RoomUsers } from './users.tsx';

const TABS = { settings: 'Settings', users: 'Users', memories: 'Memories', triggers: 'Triggers', digests: 'Digests' };

function Management({ room, tab }: { room: Room; tab: string }): ReactNode {
  const { id } = room;
  return (
    <div className="page">
      <title>{`${titleOf(room)} · Kith`}</title>
      <header className="line spread">
        <div className="grow">
          <h1>{titleOf(room)}</h1>
          <p className="muted">
            <PausedBadge room={room} /> {castLine(room)}
          </p>
        </div>
        <div className="line">
          <PauseOrResumeRoom room={room} />
          <Link className="button primary" to={pathTo('rooms', id)}>
            Chat
          </Link>
        </div>
      </header>
      <Tabs base={['rooms', id]} tabs={TABS} current={tab} />
      {tab === 'settings' && <RoomSettings room={room} />}
      {tab === 'digests' && (
        <Card title="Digests">
          <Digests of="rooms" id={id} />
        </Card>
      )}
      {tab === 'triggers' && <Triggers target={{ roomId: id }} />}
      {tab === 'users' && <RoomUsers id={id} />}
      {tab === 'memories' && <MemoryList owner={{ scope: 'room', id }} />}
    </div>
  );
}

export function RoomPage(): ReactNode {
  const [, id = '', tab = ''] = usePathParts();
  const read = useRead('/v1/rooms/{id}', { id }, CLOSELY);
  if (hasCode(read.error, 'room_not_found'))
    return (
      <Empty title="There is no such room">
        It has been deleted, or your key does not reach all its personas. <Link to="/rooms">Go to the rooms</Link>
      </Empty>
    );
  const isManaged = Object.hasOwn(TABS, tab);
  return (
    // The chat says by itself that its connection is lost.
    <Loaded from={read} quietly={!isManaged && hasCode(read.error, 'unreachable')}>
      {(room) => (isManaged ? <Management room={room} tab={tab} /> : <RoomChat room={room} />)}
    </Loaded>
  );
}
