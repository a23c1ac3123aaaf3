import type { ReactNode } from 'react';
import { ActionButton } from '../ui/action-button.tsx';
import { Empty } from '../ui/states.tsx';
import { moment } from '../ui/wording.ts';
import type { Line, Thread } from './thread.ts';
import type { LiveThread } from './use-thread.ts';

const RUN_GAP_MS = 5 * 60_000;

/** Lines of one author and one turn share a caption, unless they are far apart. */
function endsRun(line: Line, next: Line | undefined): boolean {
  if (!next || line.status === 'undelivered') return true;
  return (
    next.author !== line.author || next.turnId !== line.turnId || Date.parse(next.at) - Date.parse(line.at) > RUN_GAP_MS
  );
}

function Caption({ line, read, onWhy }: { line: Line; read: boolean; onWhy(turnId: string): void }): ReactNode {
  const { author, at, turnId, status } = line;
  return (
    <small>
      {author === 'operator' && 'Operator · '}
      <time dateTime={at}>{moment(at)}</time>
      {author === 'user' && <span className={read ? 'seen' : undefined}>{read ? '✓✓ Read' : '✓ Sent'}</span>}
      {status === 'undelivered' && <span className="failure">Not delivered</span>}
      {author === 'persona' && turnId && (
        <button type="button" className="link" onClick={() => onWhy(turnId)}>
          Why this reply?
        </button>
      )}
    </small>
  );
}

interface BubblesProps {
  thread: Thread;
  live: LiveThread;
  name: string;
  onWhy(turnId: string): void;
}

export function Bubbles({
  thread: { lines, outgoing, read, typing, earlier },
  live,
  name,
  onWhy,
}: BubblesProps): ReactNode {
  return (
    <div className="thread" role="log" aria-label="Messages">
      {earlier && <ActionButton label="Show earlier messages" act={live.readEarlier} />}
      {lines.length + outgoing.length === 0 && (
        <Empty title={`Say hello to ${name}`}>Replies come at the pace a person would send them.</Empty>
      )}
      {lines.map((line, index) => (
        <div key={line.id} className={`message ${line.author} ${line.kind ?? ''}`}>
          <p dir="auto">
            {line.text}
            {line.attachments?.map(({ type, description }) => `\n[${description ?? type}]`)}
          </p>
          {line.author !== 'system' && endsRun(line, lines[index + 1]) && (
            <Caption line={line} read={Boolean(line.readAt) || read.has(line.id)} onWhy={onWhy} />
          )}
        </div>
      ))}
      {outgoing.map((message) => (
        <div key={message.clientId} className="message user unsent">
          <p dir="auto">{message.text}</p>
          {message.error && (
            <small role="alert">
              <span className="failure">Not sent. {message.error}</span>
              <button type="button" className="link" onClick={() => live.send(message)}>
                Send again
              </button>
            </small>
          )}
        </div>
      ))}
      {typing && (
        <div className="message persona">
          <p className="typing" role="img" aria-label={`${name} is typing`}>
            <i />
            <i />
            <i />
          </p>
        </div>
      )}
    </div>
  );
}
