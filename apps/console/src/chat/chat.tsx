import type { Parsed, Persona } from '@kith/contracts';
import { type ReactNode, useRef } from 'react';
import { Link } from 'react-router';
import { useMay } from '../api/caller.ts';
import { kith, reader } from '../api/gateway.ts';
import { useRead } from '../api/reading.ts';
import { pathTo, useFilter } from '../shell/address.ts';
import { Avatar } from '../ui/avatar.tsx';
import { useDraft } from '../ui/draft.ts';
import { Badge, Empty, Notice } from '../ui/states.tsx';
import { doing } from '../ui/wording.ts';
import { Bubbles, Typing, Unsent } from './bubbles.tsx';
import { Composer } from './composer.tsx';
import { DetailsButton } from './details.tsx';
import { LostNotice, OfflineModelNotice, UnavailableNotice, WaitingCalls } from './notices.tsx';
import { ThreadView } from './thread-view.tsx';
import { TurnNotice } from './turn-notice.tsx';
import { useLive } from './use-live.ts';
import { CONSOLE_USER, type Outgoing, useOutbox } from './use-outbox.ts';
import { useThread } from './use-thread.ts';

interface ChatProps {
  conversation: Parsed<'getConversation', 'response'>;
  persona: Persona;
}

function Header({ conversation, persona }: ChatProps): ReactNode {
  const { userId, userName, availability, turn } = conversation;
  return (
    <header>
      <title>{`${persona.displayName} · Kith`}</title>
      <Avatar persona={persona} mode={availability.mode} />
      <div className="grow">
        <h1 className="clipped">
          <bdi>{persona.displayName}</bdi>{' '}
          {userId !== CONSOLE_USER && <span className="muted">with {userName ?? userId}</span>}
        </h1>
        <small className="clipped">{turn?.typing ? 'typing…' : doing(availability)}</small>
      </div>
      <Badge>AI</Badge>
      <DetailsButton conversation={conversation} persona={persona} />
      <Link className="button" to={pathTo('personas', persona.id)}>
        Profile
      </Link>
    </header>
  );
}

export function Chat({ conversation, persona }: ChatProps): ReactNode {
  const { id, userId, userName, turn } = conversation;
  const name = persona.displayName;
  const target = useFilter('message')[0] || undefined;
  const { isLost } = useLive({ conversationId: id });
  const reading = useThread(id, target, (request) => reader().pages('/v1/conversations/{id}/messages', request));
  const outbox = useOutbox([persona.id, userId], reading.thread.data?.messages, (message) =>
    userId === CONSOLE_USER
      ? kith().sendMessage({ personaId: persona.id, userId, ...message })
      : kith().request('post', '/v1/conversations/{id}/messages', { id, body: { author: 'operator', ...message } }),
  );
  const text = useDraft(['message', persona.id, userId], { text: '' }).bind('text');
  const fleet = useRead('/v1/fleet', {}, { enabled: useMay('getFleet') }).data;
  const mayWrite = useMay('postMessage');
  const [scroller, box] = [useRef<HTMLDivElement>(null), useRef<HTMLTextAreaElement>(null)];

  function send(message: string): void {
    outbox.send({ text: message });
    scroller.current?.scrollTo({ top: 0 });
  }

  function edit(message: Outgoing): void {
    text.onChange([message.content.text, text.value].filter(Boolean).join('\n'));
    outbox.discard(message.clientId);
    box.current?.focus();
  }

  const label = userId === CONSOLE_USER ? `Message ${name}` : `Write to ${userName ?? userId} as the operator`;
  const isFleetPaused = turn ? turn.deferred?.reason === 'paused' : fleet?.paused === true;
  return (
    <div className="chat">
      <Header conversation={conversation} persona={persona} />
      {fleet && <OfflineModelNotice fleet={fleet} persona={persona} />}
      <ThreadView ref={scroller} from={reading} isLost={isLost}>
        {(messages) => (
          <>
            {messages.length + outbox.outgoing.length === 0 && (
              <Empty title={`Say hello to ${name}`}>Replies come at the pace a person would send them.</Empty>
            )}
            <Bubbles conversationId={id} messages={messages} target={target} />
            <Unsent outbox={outbox} onEdit={edit} />
            {turn?.typing && <Typing name={name} />}
          </>
        )}
      </ThreadView>
      <footer className="stack">
        {isLost && <LostNotice />}
        <UnavailableNotice {...{ conversation, persona, isFleetPaused }} />
        <WaitingCalls of={{ conversationId: id }} />
        <TurnNotice conversation={conversation} />
        {mayWrite ? (
          <Composer label={label} box={box} {...text} onSend={send} />
        ) : (
          <Notice>Your key can read this chat, but not write in it.</Notice>
        )}
      </footer>
    </div>
  );
}
