import type { Conversation, Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { useRead } from '../api/reading.ts';
import { pathTo } from '../shell/address.ts';
import { Choice } from '../ui/fields.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { ImportHistory } from './import-history.tsx';
import { MemoryList } from './memory-list.tsx';

const LIMITED: Partial<Record<Persona['memory'], string>> = {
  off: 'Memory is off. The persona recalls nothing of a user beyond the recent messages, whatever is listed here.',
  explicit: 'The persona learns nothing from chats. It recalls only the facts that are added.',
};

function OwnerChoice({ personaId, shown }: { personaId: string; shown: Conversation | undefined }): ReactNode {
  const navigate = useNavigate();
  const latest = useRead('/v1/conversations', { query: { personaId } }, { refetchInterval: false }).data?.data ?? [];
  const users = [...latest, ...(shown ? [shown] : [])].map(({ id, userId, userName }): [string, string] => [
    id,
    userName ? `${userName} (${userId})` : userId,
  ]);
  return (
    <Choice
      label="Whose memories"
      hint="The latest 100 users. Any other is under Conversations."
      options={Object.fromEntries([['', 'Its own life, known in every chat'], ...users])}
      value={shown?.id ?? ''}
      onChange={(id) => navigate(pathTo('personas', personaId, 'memories', id))}
    />
  );
}

function UserMemories({ persona, conversation }: { persona: Persona; conversation: Conversation }): ReactNode {
  const { id, personaId } = conversation;
  if (personaId === persona.id) return <MemoryList key={id} persona={persona} owner={{ scope: 'conversation', id }} />;
  return (
    <Empty title="This conversation is another persona's">
      <Link to={pathTo('personas', personaId, 'memories', id)}>Open its memories there</Link>
    </Empty>
  );
}

export function Memories({
  persona,
  conversationId,
}: {
  persona: Persona;
  conversationId: string | undefined;
}): ReactNode {
  const conversation = useRead('/v1/conversations/{id}', { id: conversationId ?? '' }, { enabled: !!conversationId });
  const limited = LIMITED[persona.memory];
  return (
    <>
      {limited && (
        <Notice tone="warn" action={<Link to={pathTo('personas', persona.id, 'settings')}>Change in settings</Link>}>
          {limited}
        </Notice>
      )}
      <OwnerChoice
        personaId={persona.id}
        shown={conversation.data?.personaId === persona.id ? conversation.data : undefined}
      />
      {conversation.data?.personaId === persona.id && <ImportHistory conversationId={conversation.data.id} />}
      {conversationId ? (
        <Loaded from={conversation}>{(data) => <UserMemories persona={persona} conversation={data} />}</Loaded>
      ) : (
        <MemoryList persona={persona} owner={{ scope: 'persona', id: persona.id }} />
      )}
    </>
  );
}
