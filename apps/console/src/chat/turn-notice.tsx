import type { CurrentTurn, Parsed } from '@kith/contracts';
import type { ReactNode } from 'react';
import { useMay } from '../api/caller.ts';
import { useRead } from '../api/reading.ts';
import { RetryButton } from '../turns/retry-button.tsx';
import { WhyButton } from '../turns/why-panel.tsx';
import { failureOf, SLOW_MODEL_MS } from '../turns/wording.ts';
import { Notice } from '../ui/states.tsx';
import { useNow } from '../ui/use-now.ts';
import { duration, moment } from '../ui/wording.ts';

/** Says what holds up an open turn. A pause and the persona's own day have a notice of their own. */
function stallOf({ state, since, deferred }: CurrentTurn, now: number): string | undefined {
  if (deferred?.reason === 'model_unavailable') return 'The model is not answering. Kith keeps trying.';
  if (deferred?.reason === 'budget')
    return `The budget for today is spent. The reply waits${deferred.until ? ` until ${moment(deferred.until)} your time` : ''}.`;
  const waited = now - Date.parse(since);
  const isWithModel = !deferred && (state === 'recalling' || state === 'drafting');
  return isWithModel && waited > SLOW_MODEL_MS ? `The model has been at work for ${duration(waited)}.` : undefined;
}

function Why({ turnId }: { turnId: string }): ReactNode {
  return useMay('getTurn') && <WhyButton label="Why?" turnId={turnId} />;
}

function OpenTurnNotice({ turn }: { turn: CurrentTurn }): ReactNode {
  const stall = stallOf(turn, useNow());
  return (
    stall && (
      <Notice tone="warn" action={<Why turnId={turn.id} />}>
        {stall}
      </Notice>
    )
  );
}

function SilenceNotice({ conversationId }: { conversationId: string }): ReactNode {
  const last = useRead('/v1/turns', { query: { conversationId, limit: 1 } }, { enabled: useMay('listTurns') }).data
    ?.data[0];
  return (
    last?.outcome === 'silent' && <Notice action={<Why turnId={last.id} />}>The last turn ended with no reply.</Notice>
  );
}

interface FailureProps {
  turnId: string;
  userId?: string;
  title: string;
  failure: NonNullable<CurrentTurn['failure']>;
}

export function FailureNotice({ title, failure, ...turn }: FailureProps): ReactNode {
  const mayRetry = useMay('retryTurn');
  return (
    <Notice tone="bad" action={mayRetry && <RetryButton {...turn} />}>
      <strong>{title}</strong> {failureOf(failure.code)}.{' '}
      {mayRetry ? failure.detail : 'The next message is answered together with these.'}
    </Notice>
  );
}

/** Says why no reply has come. */
export function TurnNotice({ conversation }: { conversation: Parsed<'getConversation', 'response'> }): ReactNode {
  const { id, userId, turn } = conversation;
  if (!turn) return <SilenceNotice conversationId={id} />;
  if (!turn.failure) return <OpenTurnNotice turn={turn} />;
  return <FailureNotice turnId={turn.id} userId={userId} title="The reply failed." failure={turn.failure} />;
}
