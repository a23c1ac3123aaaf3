import type { Message, Parsed, Persona, StoredFile } from '@kith/contracts';
import { type ReactNode, useRef, useState } from 'react';
import { Link } from 'react-router';
import { useMay } from '../api/caller.ts';
import { kith, reader } from '../api/gateway.ts';
import { useFleet } from '../api/reading.ts';
import { pathTo, useFilter } from '../shell/address.ts';
import { Avatar } from '../ui/avatar.tsx';
import { useDraft } from '../ui/draft.ts';
import { Badge, Empty, Notice } from '../ui/states.tsx';
import { doing } from '../ui/wording.ts';
import { Bubbles, Quoted, Typing, Unsent } from './bubbles.tsx';
import { Composer, Enclosed } from './composer.tsx';
import { DetailsButton } from './details.tsx';
import { LostNotice, OfflineModelNotice, UnavailableNotice, WaitingCalls } from './notices.tsx';
import { ThreadView } from './thread-view.tsx';
import { TurnNotice } from './turn-notice.tsx';
import { useMarkRead } from './unread.tsx';
import { useLive } from './use-live.ts';
import { CONSOLE_USER, type Outgoing, type Said, useOutbox } from './use-outbox.ts';
import { useThread } from './use-thread.ts';
import { attachmentsOf, useTray } from './use-tray.ts';

interface ChatProps {
  conversation: Parsed<'getConversation', 'response'>;
  persona: Persona;
}

function Header({ conversation, persona, isRecording }: ChatProps & { isRecording: boolean }): ReactNode {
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
        <small className="clipped">
          {turn?.typing ? (isRecording ? 'recording…' : 'typing…') : doing(availability)}
        </small>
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
  const { isLost, recordingTurns } = useLive({ conversationId: id });
  const isRecording = recordingTurns.includes(turn?.id ?? '');
  const isOwn = userId === CONSOLE_USER;
  const reading = useThread(id, target, (request) => reader().pages('/v1/conversations/{id}/messages', request));
  const stored = reading.thread.data?.messages;
  const outbox = useOutbox<Said>([persona.id, userId], stored, ({ files, ...said }) => {
    const message = { ...said, attachments: attachmentsOf(files) };
    return isOwn
      ? kith().sendMessage({ personaId: persona.id, userId, ...message })
      : kith().request('post', '/v1/conversations/{id}/messages', { id, body: { author: 'operator', ...message } });
  });
  const tray = useTray([persona.id, userId]);
  const [repliedTo, setRepliedTo] = useState<Message>();
  useMarkRead({ conversationId: id }, isOwn && conversation.unreadCount > 0 ? stored?.at(-1)?.id : undefined);
  const text = useDraft(['message', persona.id, userId], { text: '' }).bind('text');
  const fleet = useFleet();
  const mayWrite = useMay('postMessage');
  const [scroller, box] = [useRef<HTMLDivElement>(null), useRef<HTMLTextAreaElement>(null)];

  function replyTo(message: Message | undefined): void {
    setRepliedTo(message);
    box.current?.focus();
  }

  function send(message: string, files: StoredFile[]): void {
    outbox.send({ text: message, files, replyTo: repliedTo?.id });
    setRepliedTo(undefined);
    scroller.current?.scrollTo({ top: 0 });
  }

  function edit(message: Outgoing): void {
    text.onChange([message.content.text, text.value].filter(Boolean).join('\n'));
    tray.change((files) => [...(message.content.files ?? []), ...files]);
    outbox.discard(message.clientId);
    replyTo(stored?.find((other) => other.id === message.content.replyTo));
  }

  const label = isOwn ? `Message ${name}` : `Write to ${userName ?? userId} as the operator`;
  const isFleetPaused = turn ? turn.deferred?.reason === 'paused' : fleet?.paused === true;
  return (
    <div className="chat">
      <Header isRecording={isRecording} conversation={conversation} persona={persona} />
      {fleet && <OfflineModelNotice fleet={fleet} persona={persona} />}
      <ThreadView ref={scroller} from={reading} isLost={isLost}>
        {(messages) => (
          <>
            {messages.length + outbox.outgoing.length === 0 && (
              <Empty title={`Say hello to ${name}`}>Replies come at the pace a person would send them.</Empty>
            )}
            <Bubbles conversationId={id} messages={messages} target={target} isOwn={isOwn} onReply={replyTo} />
            <Unsent outbox={outbox} onEdit={edit} />
            {turn?.typing && <Typing name={name} isRecording={isRecording} />}
          </>
        )}
      </ThreadView>
      <footer className="stack">
        {isLost && <LostNotice />}
        <UnavailableNotice {...{ conversation, persona, isFleetPaused }} />
        <WaitingCalls of={{ conversationId: id }} />
        <TurnNotice conversation={conversation} />
        {repliedTo && (
          <Enclosed undo="Cancel the reply" onUndo={() => replyTo(undefined)}>
            Replying to <Quoted of={repliedTo} />
          </Enclosed>
        )}
        {mayWrite ? (
          <Composer label={label} box={box} {...text} tray={tray} onSend={send} />
        ) : (
          <Notice>Your key can read this chat, but not write in it.</Notice>
        )}
      </footer>
    </div>
  );
}
