import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { kith } from '../api/gateway.ts';
import { usePages } from '../api/reading.ts';
import { pathTo, useFilter } from '../shell/address.ts';
import { ActionButton } from '../ui/buttons.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { Search } from '../ui/search.tsx';
import { Badge, Empty } from '../ui/states.tsx';
import { moment } from '../ui/wording.ts';

export function Conversations({ personaId }: { personaId: string }): ReactNode {
  const [userId, setUserId] = useFilter('user');
  const conversations = usePages(['conversations', personaId, userId], (page) =>
    kith().request('get', '/v1/conversations', { query: { ...page, personaId, userId: userId || undefined } }),
  );
  const empty = (
    <Empty title="No conversations">
      {userId ? 'No user has exactly this id.' : 'One starts with its first message.'}
    </Empty>
  );
  return (
    <Card title="Conversations">
      <Search label="Find by user id" value={userId} onChange={setUserId} />
      <Paged from={conversations} keyOf={byId} empty={empty}>
        {({ id, userId: user, userName, lastMessage, lastActivityAt, paused }) => (
          <Row
            title={
              <>
                <Link className="name" to={pathTo('conversations', id)}>
                  {userName ?? user}
                </Link>{' '}
                <small>{moment(lastActivityAt)}</small> {paused && <Badge tone="warn">Paused</Badge>}
              </>
            }
            note={<span className="clipped">{lastMessage?.text ?? 'No messages yet'}</span>}
          >
            <Link className="button" to={pathTo('personas', personaId, 'memories', id)}>
              Memories
            </Link>
            <ActionButton
              label={paused ? 'Resume' : 'Pause'}
              needs="changeConversation"
              act={() => kith().request('patch', '/v1/conversations/{id}', { id, body: { paused: !paused } })}
            />
          </Row>
        )}
      </Paged>
    </Card>
  );
}
