import type { Parsed, RoomMessage, StoredFile } from '@kith/contracts';
import { type ReactNode, useRef, useState } from 'react';
import { Link } from 'react-router';
import { useMay } from '../api/caller.ts';
import { kith, reader } from '../api/gateway.ts';
import { Typing, Unsent } from '../chat/bubbles.tsx';
import { Composer, Enclosed } from '../chat/composer.tsx';
import { LostNotice, WaitingCalls } from '../chat/notices.tsx';
import { ThreadView } from '../chat/thread-view.tsx';
import { useMarkRead, useOwnUnread } from '../chat/unread.tsx';
import { useLive } from '../chat/use-live.ts';
import { type Outgoing, type Said, useOutbox } from '../chat/use-outbox.ts';
import { useThread } from '../chat/use-thread.ts';
import { attachmentsOf, useTray } from '../chat/use-tray.ts';
import { pathTo, useFilter } from '../shell/address.ts';
import { useDraft } from '../ui/draft.ts';
import { Empty, Notice } from '../ui/states.tsx';
import { Lines, Quote } from './lines.tsx';
import { castName, titleOf } from './names.tsx';
import { castLine, PauseOrResumeRoom } from './room-row.tsx';
import { Turns } from './turns.tsx';
import { nameOf, useWriter, type Writer, WriterBar, WriterName } from './writer.tsx';

/** An unsent line keeps its own writer, so that it is sent again as theirs after a switch. */
interface Line extends Said {
  writer: Writer;
}

export function RoomChat({ room }: { room: Parsed<'getRoom', 'response'> }): ReactNode {
  const { id, turns } = room;
  const target = useFilter('message')[0] || undefined;
  const { isLost, recordingTurns } = useLive({ roomId: id });
  const reading = useThread(id, target, (request) => reader().pages('/v1/rooms/{id}/messages', request));
  const outbox = useOutbox<Line>(
    ['room', id, room.createdAt],
    reading.thread.data?.messages,
    ({ writer, files, ...line }) =>
      kith().sendRoomMessage(id, { ...writer, ...line, attachments: attachmentsOf(files) }),
  );
  const tray = useTray(['room', id, room.createdAt]);
  useMarkRead(
    { roomId: id },
    useOwnUnread(id) > 0 ? reading.thread.data?.messages.findLast(({ author }) => author !== 'system')?.id : undefined,
  );
  const writer = useWriter(room);
  const text = useDraft(['line', id], { text: '' }).bind('text');
  const [repliedTo, setRepliedTo] = useState<RoomMessage>();
  const mayWrite = useMay('postRoomMessage');
  const [scroller, box] = [useRef<HTMLDivElement>(null), useRef<HTMLTextAreaElement>(null)];

  function replyTo(line: RoomMessage | undefined): void {
    setRepliedTo(line);
    box.current?.focus();
  }

  function send(said: string, files: StoredFile[]): void {
    outbox.send({ text: said, files, writer: writer.value, replyTo: repliedTo?.id });
    setRepliedTo(undefined);
    scroller.current?.scrollTo({ top: 0 });
  }

  function edit({ content, clientId }: Outgoing<Line>): void {
    text.onChange([content.text, text.value].filter(Boolean).join('\n'));
    tray.change((files) => [...(content.files ?? []), ...files]);
    writer.onChange(content.writer);
    outbox.discard(clientId);
    replyTo(reading.thread.data?.messages.find((line) => line.id === content.replyTo));
  }

  return (
    <div className="chat">
      <header>
        <title>{`${titleOf(room)} · Kith`}</title>
        <div className="grow">
          <h1 className="clipped">{titleOf(room)}</h1>
          <small className="clipped">{castLine(room)}</small>
        </div>
        <Link className="button" to={pathTo('rooms', id, 'settings')}>
          Manage
        </Link>
      </header>
      <ThreadView ref={scroller} from={reading} isLost={isLost}>
        {(lines) => (
          <>
            {lines.length + outbox.outgoing.length === 0 && (
              <Empty title="Nothing has been said yet">Name a persona to talk to it.</Empty>
            )}
            <Lines room={room} lines={lines} target={target} onReply={replyTo} writer={writer.value} />
            <Unsent
              outbox={outbox}
              onEdit={edit}
              headingOf={(line) => <WriterName room={room} writer={line.writer} />}
            />
            {turns.map(
              (turn) =>
                turn.typing && (
                  <Typing
                    key={turn.id}
                    name={castName(room, turn.personaId)}
                    isNamed
                    isRecording={recordingTurns.includes(turn.id)}
                  />
                ),
            )}
          </>
        )}
      </ThreadView>
      <footer className="stack">
        {isLost && <LostNotice />}
        {room.paused && (
          <Notice tone="warn" action={<PauseOrResumeRoom room={room} />}>
            This room is {room.handedOff ? 'handed to a human' : 'paused'}. Lines that are for a persona are answered
            when it resumes.
          </Notice>
        )}
        <WaitingCalls of={{ roomId: id }} />
        <Turns room={room} turns={turns} />
        {repliedTo && (
          <Enclosed undo="Cancel the reply" onUndo={() => replyTo(undefined)}>
            Replying to <Quote of={repliedTo} />
          </Enclosed>
        )}
        {mayWrite ? (
          <>
            <WriterBar room={room} writer={writer} />
            <Composer label={`Write as ${nameOf(room, writer.value)}`} box={box} {...text} tray={tray} onSend={send} />
          </>
        ) : (
          <Notice>Your key can read this room, but not write in it.</Notice>
        )}
      </footer>
    </div>
  );
}
