import type { Room } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { kith } from '../api/gateway.ts';
import { UnreadBadge, useOwnUnread } from '../chat/unread.tsx';
import { pathTo } from '../shell/address.ts';
import { ConfirmButton } from '../ui/buttons.tsx';
import { Row } from '../ui/lists.tsx';
import { Badge } from '../ui/states.tsx';
import { moment } from '../ui/wording.ts';
import { titleOf } from './names.tsx';

export function PauseOrResumeRoom({ room }: { room: Room }): ReactNode {
  const { id, paused } = room;
  const label = paused ? 'Resume' : 'Pause';
  return (
    <ConfirmButton
      label={label}
      needs="changeRoom"
      question={`${label} ${titleOf(room)}?`}
      act={() => kith().request('patch', '/v1/rooms/{id}', { id, body: { paused: !paused } })}
    >
      {paused
        ? 'The personas answer the lines that have waited.'
        : 'No persona answers in this room until you resume. Lines are kept, and a crisis is still answered.'}
    </ConfirmButton>
  );
}

export function PausedBadge({ room: { paused, handedOff } }: { room: Room }): ReactNode {
  return paused && <Badge tone="warn">{handedOff ? 'Handed to a human' : 'Paused'}</Badge>;
}

export const castLine = ({ personas }: Room): string => personas.map(({ displayName }) => displayName).join(', ');

export function RoomRow({ room }: { room: Room }): ReactNode {
  const unread = useOwnUnread(room.id);
  const title = (
    <>
      <Link className="name" to={pathTo('rooms', room.id)}>
        {titleOf(room)}
      </Link>{' '}
      <small>{moment(room.lastActivityAt)}</small> <PausedBadge room={room} /> <UnreadBadge count={unread} />
    </>
  );
  return (
    <Row title={title} note={<span className="clipped">{castLine(room)}</span>}>
      <Link className="button" to={pathTo('rooms', room.id, 'settings')}>
        Manage
      </Link>
      <PauseOrResumeRoom room={room} />
    </Row>
  );
}
