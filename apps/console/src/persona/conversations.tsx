import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { usePages } from '../api/use-pages.ts';
import { href } from '../shell/route.ts';
import { ActionButton } from '../ui/action-button.tsx';
import { Card, Row } from '../ui/layout.tsx';
import { Search } from '../ui/search.tsx';
import { Badge, Empty, Paged } from '../ui/states.tsx';
import { moment } from '../ui/wording.ts';

const REFRESH_MS = 10_000;

export function Conversations({ personaId }: { personaId: string }): ReactNode {
  const [userId, setUserId] = useState('');
  const conversations = usePages(
    userId,
    (page) =>
      kith().request('get', '/v1/conversations', { query: { ...page, personaId, userId: userId || undefined } }),
    REFRESH_MS,
  );
  const setPaused = (id: string, paused: boolean): Promise<void> =>
    kith().request('patch', '/v1/conversations/{id}', { id, body: { paused } }).then(conversations.reload);
  const empty = (
    <Empty title="No conversations">
      {userId ? 'No user has exactly this id.' : 'One starts with its first message.'}
    </Empty>
  );
  return (
    <Card title="Conversations">
      <Search label="Find by user id" onSearch={setUserId} />
      <Paged from={conversations} empty={empty}>
        {({ id, userId: user, userName, lastMessage, lastActivityAt, paused }) => (
          <Row
            key={id}
            title={
              <>
                <a className="name" href={href('conversations', id)}>
                  {userName ?? user}
                </a>{' '}
                <small>{moment(lastActivityAt)}</small> {paused && <Badge tone="warn">Paused</Badge>}
              </>
            }
            note={<span className="clipped">{lastMessage?.text ?? 'No messages yet'}</span>}
          >
            <a className="button" href={href('personas', personaId, 'memories', id)}>
              Memories
            </a>
            <ActionButton label={paused ? 'Resume' : 'Pause'} act={() => setPaused(id, !paused)} />
          </Row>
        )}
      </Paged>
    </Card>
  );
}
