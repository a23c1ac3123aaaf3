import type { Feedback, Message } from '@kith/contracts';
import type { ReactNode } from 'react';
import { useMay } from '../api/caller.ts';
import { Thumbs, useFeedbackIn } from '../feedback/thumbs.tsx';
import { WhyButton } from '../turns/why-panel.tsx';
import { Button } from '../ui/buttons.tsx';
import { moment } from '../ui/wording.ts';
import { Attachments } from './attachments.tsx';
import { gistOf, MessageMenu, type Offers, type Shown } from './message-menu.tsx';
import type { Outbox, Outgoing, Said } from './use-outbox.ts';

const RUN_GAP_MS = 5 * 60_000;

/** Messages of one author and one turn share a caption, unless they are far apart. */
function endsRun(message: Message, next: Message | undefined): boolean {
  if (!next || message.status === 'undelivered') return true;
  const gap = Date.parse(next.at) - Date.parse(message.at);
  return next.author !== message.author || next.turnId !== message.turnId || gap > RUN_GAP_MS;
}

function Caption({ message, feedback }: { message: Message; feedback: Feedback | undefined }): ReactNode {
  const { author, at, readAt, turnId, status } = message;
  const mayExplain = useMay('getTurn');
  return (
    <div className="caption">
      {author === 'operator' && 'Operator · '}
      <time dateTime={at}>{moment(at)}</time>
      {author === 'user' && <span className={readAt ? 'seen' : undefined}>{readAt ? '✓✓ Read' : '✓ Sent'}</span>}
      {status === 'undelivered' && <span className="failure">Not delivered</span>}
      {author === 'persona' && turnId && <Thumbs message={message} given={feedback} />}
      {author === 'persona' && turnId && mayExplain && (
        <WhyButton label="Why this reply?" className="link" turnId={turnId} />
      )}
    </div>
  );
}

const bringIntoView = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'center' });

function Marks({ message: { reactions, reactionCounts, editedAt } }: { message: Shown }): ReactNode {
  if (reactions.length === 0 && !editedAt) return null;
  const whoChose = (emoji: string): string =>
    reactions
      .flatMap((one) => (one.emoji === emoji ? (one.personaId ?? one.userId ?? `the ${one.author}`) : []))
      .join(', ');
  return (
    <div className="marks">
      {Object.entries(reactionCounts).map(([emoji, count]) => (
        <span key={emoji} role="img" aria-label={`${emoji} from ${whoChose(emoji) || count}`} title={whoChose(emoji)}>
          {emoji} {count > 1 && count}
        </span>
      ))}
      {editedAt && <small>Edited</small>}
    </div>
  );
}

export const Quoted = ({ of }: { of: Shown | undefined }): ReactNode =>
  of ? <q dir="auto">{gistOf(of)}</q> : 'an earlier or deleted message';

interface BubbleProps {
  message: Shown;
  offers: Offers;
  /** The target is marked, and brought into view. */
  isTarget: boolean;
  heading?: ReactNode;
  children: ReactNode;
}

export function Bubble({ message, offers, isTarget, heading, children }: BubbleProps): ReactNode {
  const { author, kind, text, attachments } = message;
  return (
    <div
      ref={isTarget ? bringIntoView : undefined}
      className={`message ${author} ${kind ?? ''}`}
      aria-current={isTarget || undefined}
    >
      {heading}
      <Attachments of={attachments} text={text} />
      {text && <p dir="auto">{text}</p>}
      <MessageMenu message={message} {...offers} />
      <Marks message={message} />
      {children}
    </div>
  );
}

interface BubblesProps {
  conversationId: string;
  messages: Message[];
  target: string | undefined;
  /** Whether the operator is this conversation's user. */
  isOwn: boolean;
  onReply(message: Message): void;
}

/** Shows a conversation's stored messages. */
export function Bubbles({ conversationId, messages, target, isOwn, onReply }: BubblesProps): ReactNode {
  const feedback = useFeedbackIn(conversationId);
  // An app may have rated any bubble of a reply.
  const feedbackOn = ({ id, turnId }: Message): Feedback | undefined =>
    feedback?.get(id) ?? [...(feedback?.values() ?? [])].find((given) => turnId && given.turnId === turnId);
  const newest = messages.findLast(({ author }) => author !== 'system');
  return messages.map((message, index) => (
    <Bubble
      key={message.id}
      message={message}
      isTarget={message.id === target}
      offers={{
        reactor: isOwn ? {} : undefined,
        isNewestReply:
          message.author === 'persona' &&
          !!message.turnId &&
          newest?.author === 'persona' &&
          message.turnId === newest.turnId,
        onReply: () => onReply(message),
      }}
      heading={
        message.replyTo && (
          <div className="heading clipped muted">
            In reply to <Quoted of={messages.find(({ id }) => id === message.replyTo)} />
          </div>
        )
      }
    >
      {message.author !== 'system' && endsRun(message, messages[index + 1]) && (
        <Caption message={message} feedback={feedbackOn(message)} />
      )}
    </Bubble>
  ));
}

interface UnsentProps<C extends Said> {
  outbox: Outbox<C>;
  headingOf?(content: C): ReactNode;
  onEdit(message: Outgoing<C>): void;
}

export function Unsent<C extends Said>({ outbox, headingOf, onEdit }: UnsentProps<C>): ReactNode {
  return outbox.outgoing.map((message) => {
    const { clientId, content, failure } = message;
    return (
      <div key={clientId} className="message user unsent">
        {headingOf && <div className="heading">{headingOf(content)}</div>}
        <p dir="auto">
          {[content.text, ...(content.files ?? []).map(({ name }) => `[${name}]`)].filter(Boolean).join('\n')}
        </p>
        {failure && (
          <div className="caption" role="alert">
            <span className="failure">Not sent. {failure}</span>
            <Button label="Send again" className="link" onPress={() => outbox.send(content, clientId)} />
            <Button label="Edit" className="link" onPress={() => onEdit(message)} />
            <Button label="Discard" className="link" onPress={() => outbox.discard(clientId)} />
          </div>
        )}
      </div>
    );
  });
}

interface TypingProps {
  name: string;
  isNamed?: boolean;
  isRecording: boolean;
}

export function Typing({ name, isNamed, isRecording }: TypingProps): ReactNode {
  return (
    <div className="message persona">
      {isNamed && (
        <strong className="heading" aria-hidden="true">
          {name}
        </strong>
      )}
      <p className="typing" role="img" aria-label={`${name} is ${isRecording ? 'recording' : 'typing'}`}>
        {isRecording && <small>Recording </small>}
        <i />
        <i />
        <i />
      </p>
    </div>
  );
}
