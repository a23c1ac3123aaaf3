import type { ReactNode, RefObject } from 'react';
import { Button } from '../ui/buttons.tsx';
import { Loaded } from '../ui/states.tsx';
import type { ThreadReading } from './use-thread.ts';

interface ThreadViewProps<M> {
  ref: RefObject<HTMLDivElement | null>;
  from: ThreadReading<M>;
  isLost: boolean;
  children(messages: M[]): ReactNode;
}

/** The part of a chat that scrolls. It is reversed, so its origin is the newest message. */
export function ThreadView<M>({ ref, from: { thread, showEarlier }, isLost, children }: ThreadViewProps<M>): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls only what it can focus
    <div ref={ref} className="scroller" role="log" aria-label="Messages" tabIndex={0}>
      <Loaded from={thread} quietly={isLost}>
        {({ messages, hasEarlier }) => (
          <div className="thread">
            {hasEarlier && (
              <Button label="Show earlier messages" busy={thread.isPlaceholderData} onPress={showEarlier} />
            )}
            {children(messages)}
          </div>
        )}
      </Loaded>
    </div>
  );
}
