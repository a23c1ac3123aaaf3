import type { ReactNode } from 'react';
import { reader } from '../api/gateway.ts';
import { usePages } from '../api/reading.ts';
import { useFilter } from '../shell/address.ts';
import { Card } from '../ui/layout.tsx';
import { byId, Paged } from '../ui/lists.tsx';
import { Search } from '../ui/search.tsx';
import { Empty } from '../ui/states.tsx';
import { ConversationRow } from './conversation-row.tsx';

export function Conversations({ personaId }: { personaId: string }): ReactNode {
  const [userId, setUserId] = useFilter('user');
  const conversations = usePages(['conversations', personaId, userId], (page) =>
    reader().request('get', '/v1/conversations', { query: { ...page, personaId, userId: userId || undefined } }),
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
        {(conversation) => (
          <ConversationRow conversation={conversation} name={conversation.userName ?? conversation.userId} />
        )}
      </Paged>
    </Card>
  );
}
