import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link, Navigate } from 'react-router';
import { useMay } from '../api/caller.ts';
import { hasCode } from '../api/errors.ts';
import { kith, reader } from '../api/gateway.ts';
import { ONCE, useRead } from '../api/reading.ts';
import { pathTo, usePathParts } from '../shell/address.ts';
import { Button } from '../ui/buttons.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Chat } from './chat.tsx';
import { CONSOLE_USER } from './use-outbox.ts';

/** No event says that a conversation was paused or deleted, or that a block of the day has ended. */
const REFRESH = { refetchInterval: 5000 };

/** Shows a conversation, or `ifDeleted` once it is gone. */
function Conversation({ id, ifDeleted }: { id: string; ifDeleted: ReactNode }): ReactNode {
  const conversation = useRead('/v1/conversations/{id}', { id }, REFRESH);
  const personaId = conversation.data?.personaId;
  const persona = useRead('/v1/personas/{id}', { id: personaId ?? '' }, { ...REFRESH, enabled: !!personaId });
  const [isDeleted, setDeleted] = useState(false);
  if (!isDeleted && hasCode(conversation.error, 'conversation_not_found')) setDeleted(true);

  if (isDeleted) return <Empty title="This conversation has been deleted">{ifDeleted}</Empty>;
  if (conversation.data && persona.data) return <Chat conversation={conversation.data} persona={persona.data} />;
  return conversation.data ? (
    <Loaded from={persona}>{() => null}</Loaded>
  ) : (
    <Loaded from={conversation}>{() => null}</Loaded>
  );
}

export function ConversationPage(): ReactNode {
  const [, id = ''] = usePathParts();
  return <Conversation id={id} ifDeleted={<Link to="/personas">Go to the fleet</Link>} />;
}

/** Shows the operator's own chat with a persona. A key that may only read sees it if someone has begun it. */
export function OwnChatPage(): ReactNode {
  const [, personaId = ''] = usePathParts();
  const mayOpen = useMay('openConversation');
  const pair = { personaId, userId: CONSOLE_USER };
  const own = useQuery({
    queryKey: ['own chat', personaId],
    queryFn: async () =>
      mayOpen
        ? kith().request('post', '/v1/conversations', { body: { ...pair, greet: true } })
        : ((await reader().request('get', '/v1/conversations', { query: pair })).data[0] ?? null),
    ...ONCE,
  });
  // The chat finds its persona in the cache, and so need not wait for it after the conversation.
  useRead('/v1/personas/{id}', { id: personaId }, { refetchInterval: false });
  const others = <Link to={pathTo('personas', personaId, 'conversations')}>Read this persona's conversations</Link>;
  const anew = mayOpen ? <Button label="Start a new chat" className="primary" onPress={own.refetch} /> : others;
  if (hasCode(own.error, 'persona_not_found'))
    return (
      <Empty title="There is no such persona">
        <Link to="/personas">Go to the fleet</Link>
      </Empty>
    );
  return (
    <Loaded from={own}>
      {(found) =>
        found ? (
          <Conversation key={found.id} id={found.id} ifDeleted={anew} />
        ) : (
          <Empty title="Your key can read chats, but not start one">{others}</Empty>
        )
      }
    </Loaded>
  );
}

async function latestPartner(): Promise<string | null> {
  const chats = await reader().request('get', '/v1/conversations', { query: { userId: CONSOLE_USER, limit: 1 } });
  if (chats.data[0]) return chats.data[0].personaId;
  return (await reader().request('get', '/v1/personas', { query: { limit: 1 } })).data[0]?.id ?? null;
}

export function LatestChat(): ReactNode {
  const nobody = (
    <Empty title="Nobody to talk to yet">
      <Link to="/personas">Create a persona in the fleet</Link>
    </Empty>
  );
  return (
    <Loaded from={useQuery({ queryKey: ['latest partner'], queryFn: latestPartner, ...ONCE })}>
      {(id) => (id ? <Navigate to={pathTo('chat', id)} replace /> : nobody)}
    </Loaded>
  );
}
