import type { ReactNode } from 'react';
import { reader } from '../api/gateway.ts';
import { usePages } from '../api/reading.ts';
import { ConversationRow } from '../persona/conversation-row.tsx';
import { Partners } from '../persona/names.tsx';
import { RoomRow } from '../rooms/room-row.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged } from '../ui/lists.tsx';
import { Empty } from '../ui/states.tsx';

export function HandOffs(): ReactNode {
  const conversations = usePages(['hand-offs'], (page) =>
    reader().request('get', '/v1/conversations', { query: { ...page, handedOff: 'true' } }),
  );
  const rooms = usePages(['room-hand-offs'], (page) =>
    reader().request('get', '/v1/rooms', { query: { ...page, handedOff: 'true' } }),
  );
  const hasRooms = !!rooms.previous || !!rooms.page.data?.data.length;
  const empty = !hasRooms && <Empty title="Nobody is waiting for a human" />;
  return (
    <Card title="Handed to a human">
      <Paged from={conversations} keyOf={byId} empty={empty}>
        {(conversation) => <ConversationRow conversation={conversation} name={<Partners of={conversation} />} />}
      </Paged>
      <Paged from={rooms} keyOf={byId} empty={null}>
        {(room) => <RoomRow room={room} />}
      </Paged>
    </Card>
  );
}
