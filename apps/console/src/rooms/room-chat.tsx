import type { Parsed, RoomMessage } from '@kith/contracts';
import { type ReactNode, useRef, useState } from 'react';
import { Link } from 'react-router';
import { useMay } from '../api/caller.ts';
import { kith, reader } from '../api/gateway.ts';
import { Typing, Unsent } from '../chat/bubbles.tsx';
import { Composer } from '../chat/composer.tsx';
import { LostNotice, WaitingCalls } from '../chat/notices.tsx';
import { ThreadView } from '../chat/thread-view.tsx';
import { useLive } from '../chat/use-live.ts';
import { type Outgoing, useOutbox } from '../chat/use-outbox.ts';
import { useThread } from '../chat/use-thread.ts';
import { pathTo, useFilter } from '../shell/address.ts';
import { Button } from '../ui/buttons.tsx';
import { useDraft } from '../ui/draft.ts';
import { Empty, Notice } from '../ui/states.tsx';
import { Lines, Quote } from './lines.tsx';
import { castName, titleOf } from './names.tsx';
import { castLine, PauseOrResumeRoom } from './room-row.tsx';
import { Turns } from './turns.tsx';
import { nameOf, useWriter, type Writer, WriterBar, WriterName } from './writer.tsx';

/** An unsent line keeps its own writer, so that it is sent again as theirs after a switch. */
interface Line {
  text: string;
  writer: Writer;
  replyTo: string | undefined;
}

export function RoomChat({ room }: { room: Parsed<'getRoom', 'response'> }): ReactNode {
  const { id, turns } = room;
  const target = useFilter('message')[0] || undefined;
  const { isLost } = useLive({ roomId: id });
  const reading = useThread(id, target, (request) => reader().pages('/v1/rooms/{id}/messages', request));
  const outbox = useOutbox<Line>(['room', id, room.createdAt], reading.thread.data?.messages, ({ writer, ...line }) =>
    kith().sendRoomMessage(id, { ...writer, ...line }),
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

  function send(said: string): void {
    outbox.send({ text: said, writer: writer.value, replyTo: repliedTo?.id });
    setRepliedTo(undefined);
    scroller.current?.scrollTo({ top: 0 });
  }

  function edit({ content, clientId }: Outgoing<Line>): void {
    text.onChange([content.text, text.value].filter(Boolean).join('\n'));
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
            <Lines room={room} lines={lines} target={target} onReply={replyTo} />
            <Unsent
              outbox={outbox}
              onEdit={edit}
              headingOf={(line) => <WriterName room={room} writer={line.writer} />}
            />
            {turns.map((turn) => turn.typing && <Typing key={turn.id} name={castName(room, turn.personaId)} isNamed />)}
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
          <div className="line above-composer">
            <span className="grow clipped">
              Replying to <Quote of={repliedTo} />
            </span>
            <Button label="Cancel the reply" className="link" onPress={() => replyTo(undefined)} />
          </div>
        )}
        {mayWrite ? (
          <>
            <WriterBar room={room} writer={writer} />
            <Composer label={`Write as ${nameOf(room, writer.value)}`} box={box} {...text} onSend={send} />
          </>
        ) : (
          <Notice>Your key can read this room, but not write in it.</Notice>
        )}
      </footer>
    </div>
  );
}
