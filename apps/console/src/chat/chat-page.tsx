import type { Conversation, Persona } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { useLoad } from '../api/use-load.ts';
import { Decide } from '../operations/action-calls.tsx';
import { href } from '../shell/route.ts';
import { Avatar } from '../ui/avatar.tsx';
import { Badge, Empty, Loaded, Notice } from '../ui/states.tsx';
import { doing } from '../ui/wording.ts';
import { Bubbles } from './bubbles.tsx';
import { Composer } from './composer.tsx';
import { OfflineModelNotice, TurnNotice, UnavailableNotice } from './notices.tsx';
import { CONSOLE_USER, useThread } from './use-thread.ts';
import { WhyPanel } from './why-panel.tsx';

const PRESENCE_MS = 10_000;

function Chat({ opened, persona: first }: { opened: Conversation; persona: Persona }): ReactNode {
  const { id, personaId, userId } = opened;
  const [explained, setExplained] = useState<string>();
  // This state is polled, since no event says that a block of the day has ended or that something was paused.
  const state = useLoad(
    id,
    async () => {
      const [conversation, persona, waiting, turns, fleet] = await Promise.all([
        kith().request('get', '/v1/conversations/{id}', { id }),
        kith().request('get', '/v1/personas/{id}', { id: personaId }),
        kith().request('get', '/v1/action-calls', { query: { conversationId: id, status: 'waiting' } }),
        kith()
          .request('get', '/v1/turns', { query: { conversationId: id, limit: 1 } })
          .catch(() => undefined),
        // A key with fewer rights may chat, though it sees neither turns nor the fleet.
        kith()
          .request('get', '/v1/fleet', {})
          .catch(() => undefined),
      ]);
      return { conversation, persona, waiting: waiting.data, turn: turns?.data[0], fleet };
    },
    PRESENCE_MS,
  );
  const thread = useThread(
    opened,
    ({ type }) => /^(turn\.|action\.|availability\.|message\.read)/.test(type) && state.reload(),
  );
  const { conversation = opened, persona = first, waiting = [], turn, fleet } = state.data ?? {};
  const own = userId === CONSOLE_USER;
  const user = conversation.userName ?? userId;

  return (
    <div className="chat">
      <title>{`${persona.displayName} · Kith`}</title>
      <header>
        <Avatar persona={persona} mode={conversation.availability.mode} />
        <div className="grow">
          <h1 className="clipped">
            <bdi>{persona.displayName}</bdi> {!own && <span className="muted">with {user}</span>}
          </h1>
          <small className="clipped">{thread.data?.typing ? 'typing…' : doing(conversation.availability)}</small>
        </div>
        <Badge>AI</Badge>
        <a className="button" href={href('personas', personaId)}>
          Profile
        </a>
      </header>
      {fleet && <OfflineModelNotice fleet={fleet} persona={persona} />}
      <div className="scroller">
        <Loaded from={thread}>
          {(data) => <Bubbles thread={data} live={thread} name={persona.displayName} onWhy={setExplained} />}
        </Loaded>
      </div>
      <footer className="stack">
        {thread.connection.state === 'lost' && !thread.connection.error && (
          <Notice tone="warn">Reconnecting. Whatever is said meanwhile will appear here.</Notice>
        )}
        <UnavailableNotice {...{ conversation, persona, fleet }} onChange={state.reload} />
        {waiting.map((call) => (
          <Notice
            key={call.id}
            tone="warn"
            action={
              <div className="line">
                <Decide call={call} onChange={state.reload} />
              </div>
            }
          >
            <strong>{call.name}</strong> waits for the {call.approval}:{' '}
            <bdi className="prose">{JSON.stringify(call.arguments)}</bdi>
          </Notice>
        ))}
        <TurnNotice turn={turn} deferral={thread.data?.deferral} onWhy={setExplained} onChange={state.reload} />
        <Composer
          label={own ? `Message ${persona.displayName}` : `Write to ${user} as the operator`}
          onSend={(text) => thread.send({ text })}
        />
      </footer>
      {explained && <WhyPanel turnId={explained} onClose={() => setExplained(undefined)} />}
    </div>
  );
}

/** Shows the operator's own chat with a persona, or any conversation by its id. */
export function ChatPage(subject: { personaId: string } | { conversationId: string }): ReactNode {
  const start = useLoad(JSON.stringify(subject), async () => {
    const opened = await ('personaId' in subject
      ? kith().request('post', '/v1/conversations', { body: { personaId: subject.personaId, userId: CONSOLE_USER } })
      : kith().request('get', '/v1/conversations/{id}', { id: subject.conversationId }));
    return { opened, persona: await kith().request('get', '/v1/personas/{id}', { id: opened.personaId }) };
  });
  return <Loaded from={start}>{(data) => <Chat {...data} />}</Loaded>;
}

async function latestPartner(): Promise<string | null> {
  const chats = await kith().request('get', '/v1/conversations', { query: { userId: CONSOLE_USER, limit: 1 } });
  if (chats.data[0]) return chats.data[0].personaId;
  return (await kith().request('get', '/v1/personas', { query: { limit: 1 } })).data[0]?.id ?? null;
}

export function LatestChat(): ReactNode {
  const nobody = (
    <Empty title="Nobody to talk to yet">
      <a href={href('personas')}>Create a persona in the fleet</a>
    </Empty>
  );
  return <Loaded from={useLoad('latest', latestPartner)}>{(id) => (id ? <ChatPage personaId={id} /> : nobody)}</Loaded>;
}
