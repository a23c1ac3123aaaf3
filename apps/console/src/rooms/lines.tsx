import type { Room, RoomMessage } from '@kith/contracts';
import type { ReactNode } from 'react';
import { useMay } from '../api/caller.ts';
import { Bubble, Quoted } from '../chat/bubbles.tsx';
import { WhyButton } from '../turns/why-panel.tsx';
import { Button } from '../ui/buttons.tsx';
import { moment } from '../ui/wording.ts';
import { Cause } from './cause.tsx';
import { castName, Speaker } from './names.tsx';
import type { Writer } from './writer.tsx';

/** The bubbles of one reply stand under one name. */
const isOneReply = (line: RoomMessage, other: RoomMessage | undefined): boolean =>
  line.author === 'persona' && other?.author === 'persona' && line.turnId !== null && line.turnId === other.turnId;

export function Quote({ of }: { of: RoomMessage | undefined }): ReactNode {
  if (!of) return 'an earlier line';
  return (
    <>
      {of.author !== 'system' && <Speaker of={of} />} <Quoted of={of} />
    </>
  );
}

function Heading({ line, repliedTo }: { line: RoomMessage; repliedTo: RoomMessage | undefined }): ReactNode {
  if (line.author === 'system')
    return (
      line.userId !== undefined && (
        <div className="heading">
          For <bdi>{line.userId}</bdi>
        </div>
      )
    );
  return (
    <div className="heading">
      <Speaker of={line} />
      {line.replyTo && (
        <span className="clipped muted">
          In reply to <Quote of={repliedTo} />
        </span>
      )}
    </div>
  );
}

interface CaptionProps {
  room: Room;
  line: RoomMessage;
  /** Whether the line is the last bubble of a reply, which carries what is said of the whole. */
  endsReply: boolean;
  onReply(line: RoomMessage): void;
}

function Caption({ room, line, endsReply, onReply }: CaptionProps): ReactNode {
  const { author, at, addressedTo, status, turnId } = line;
  const [mayExplain, mayWrite] = [useMay('getTurn'), useMay('postRoomMessage')];
  const addressees = addressedTo.map((id) => castName(room, id)).join(', ');
  return (
    <div className="caption">
      <time dateTime={at}>{moment(at)}</time>
      {(addressees || author === 'user') && <bdi>For {addressees || 'no persona'}</bdi>}
      {status === 'undelivered' && <span className="failure">Not delivered</span>}
      {endsReply && turnId && mayExplain && (
        <>
          <Cause turnId={turnId} />
          <WhyButton label="Why this reply?" className="link" turnId={turnId} />
        </>
      )}
      {mayWrite && <Button label="Reply" className="link" onPress={() => onReply(line)} />}
    </div>
  );
}

interface LinesProps extends Pick<CaptionProps, 'room' | 'onReply'> {
  lines: RoomMessage[];
  writer: Writer;
  target: string | undefined;
}

/** Shows a room's stored lines, each under its speaker. */
export function Lines({ room, lines, target, writer, onReply }: LinesProps): ReactNode {
  const reactor = 'userId' in writer ? { userId: writer.userId } : undefined;
  const newestTurns = new Map(lines.map(({ personaId, turnId }) => [personaId, turnId]));
  const byId = new Map(lines.map((line) => [line.id, line]));
  return lines.map((line, index) => {
    const endsReply = line.author === 'persona' && line.turnId !== null && !isOneReply(line, lines[index + 1]);
    const heading = !isOneReply(line, lines[index - 1]) && (
      <Heading line={line} repliedTo={byId.get(line.replyTo ?? '')} />
    );
    const isNewestReply = line.author === 'persona' && !!line.turnId && newestTurns.get(line.personaId) === line.turnId;
    return (
      <Bubble
        key={line.id}
        offers={{ reactor, isNewestReply, onReply: () => onReply(line) }}
        message={line}
        isTarget={line.id === target}
        heading={heading}
      >
        {line.author !== 'system' && <Caption {...{ room, line, endsReply, onReply }} />}
      </Bubble>
    );
  });
}
