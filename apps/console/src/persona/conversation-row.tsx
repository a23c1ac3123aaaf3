import type { Conversation } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { kith } from '../api/gateway.ts';
import { gistOf } from '../chat/message-menu.tsx';
import { UnreadBadge } from '../chat/unread.tsx';
import { pathTo } from '../shell/address.ts';
import { ConfirmButton } from '../ui/buttons.tsx';
import { Row } from '../ui/lists.tsx';
import { Badge } from '../ui/states.tsx';
import { moment } from '../ui/wording.ts';

export function PauseOrResume({ conversation }: { conversation: Conversation }): ReactNode {
  const { id, userId, userName, paused } = conversation;
  const label = paused ? 'Resume' : 'Pause';
  return (
    <ConfirmButton
      label={label}
      needs="changeConversation"
      question={`${label} the chat with ${userName ?? userId}?`}
      act={() => kith().request('patch', '/v1/conversations/{id}', { id, body: { paused: !paused } })}
    >
      {paused
        ? 'The persona takes over again, and answers the messages that have waited.'
        : 'The persona stops answering this user until you resume. Their messages are kept.'}
    </ConfirmButton>
  );
}

export function ConversationRow({ conversation, name }: { conversation: Conversation; name: ReactNode }): ReactNode {
  const { id, personaId, lastMessage, lastActivityAt, paused, handedOff } = conversation;
  const title = (
    <>
      <Link className="name" to={pathTo('conversations', id)}>
        {name}
      </Link>{' '}
      <small>{moment(lastActivityAt)}</small> <UnreadBadge count={conversation.unreadCount} />{' '}
      {paused && <Badge tone="warn">{handedOff ? 'Handed to a human' : 'Paused'}</Badge>}
    </>
  );
  return (
    <Row title={title} note={<span className="clipped">{lastMessage ? gistOf(lastMessage) : 'No messages yet'}</span>}>
      <Link className="button" to={pathTo('personas', personaId, 'memories', id)}>
        Memories
      </Link>
      <PauseOrResume conversation={conversation} />
    </Row>
  );
}
