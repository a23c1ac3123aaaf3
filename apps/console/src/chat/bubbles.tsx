import type { Feedback, Message } from '@kith/contracts';
import type { ReactNode } from 'react';
import { useMay } from '../api/caller.ts';
import { Thumbs, useFeedbackIn } from '../feedback/thumbs.tsx';
import { WhyButton } from '../turns/why-panel.tsx';
import { Button } from '../ui/buttons.tsx';
import { moment } from '../ui/wording.ts';
import type { Outbox, Outgoing } from './use-outbox.ts';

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

interface BubbleProps {
  message: Pick<Message, 'author' | 'kind' | 'text' | 'attachments'>;
  /** The target is marked, and brought into view. */
  isTarget: boolean;
  heading?: ReactNode;
  children: ReactNode;
}

export function Bubble({ message, isTarget, heading, children }: BubbleProps): ReactNode {
  const { author, kind, text, attachments } = message;
  const lines = [text, ...attachments.map(({ type, description }) => `[${description ?? type}]`)];
  return (
    <div
      ref={isTarget ? bringIntoView : undefined}
      className={`message ${author} ${kind ?? ''}`}
      aria-current={isTarget || undefined}
    >
      {heading}
      <p dir="auto">{lines.filter(Boolean).join('\n')}</p>
      {children}
    </div>
  );
}

interface BubblesProps {
  conversationId: string;
  messages: Message[];
  target: string | undefined;
}

/** Shows a conversation's stored messages. */
export function Bubbles({ conversationId, messages, target }: BubblesProps): ReactNode {
  const feedback = useFeedbackIn(conversationId);
  // An app may have rated any bubble of a reply.
  const feedbackOn = ({ id, turnId }: Message): Feedback | undefined =>
    feedback?.get(id) ?? [...(feedback?.values() ?? [])].find((given) => turnId && given.turnId === turnId);
  return messages.map((message, index) => (
    <Bubble key={message.id} message={message} isTarget={message.id === target}>
      {message.author !== 'system' && endsRun(message, messages[index + 1]) && (
        <Caption message={message} feedback={feedbackOn(message)} />
      )}
    </Bubble>
  ));
}

interface UnsentProps<C extends { text: string }> {
  outbox: Outbox<C>;
  headingOf?(content: C): ReactNode;
  onEdit(message: Outgoing<C>): void;
}

export function Unsent<C extends { text: string }>({ outbox, headingOf, onEdit }: UnsentProps<C>): ReactNode {
  return outbox.outgoing.map((message) => {
    const { clientId, content, failure } = message;
    return (
      <div key={clientId} className="message user unsent">
        {headingOf && <div className="heading">{headingOf(content)}</div>}
        <p dir="auto">{content.text}</p>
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

export function Typing({ name, isNamed }: { name: string; isNamed?: boolean }): ReactNode {
  return (
    <div className="message persona">
      {isNamed && (
        <strong className="heading" aria-hidden="true">
          {name}
        </strong>
      )}
      <p className="typing" role="img" aria-label={`${name} is typing`}>
        <i />
        <i />
        <i />
      </p>
    </div>
  );
}
