import type { TurnSummary } from '@kith/contracts';
import type { ReactNode } from 'react';
import useSessionStorageState from 'use-session-storage-state';
import { kith, reader } from '../api/gateway.ts';
import { CLOSELY, useFleet, usePages } from '../api/reading.ts';
import { ConversationLink } from '../persona/names.tsx';
import { useOption } from '../shell/address.ts';
import { Button, ConfirmButton } from '../ui/buttons.tsx';
import { Choice } from '../ui/fields.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { Badge, Empty, Notice } from '../ui/states.tsx';
import { counted, joined, moment } from '../ui/wording.ts';
import { RetryButton } from './retry-button.tsx';
import { WhyButton } from './why-panel.tsx';
import { failureOf } from './wording.ts';

const SHOWN = { unanswered: 'Those still unanswered', all: 'All that ever failed' };

function FailedRow({ turn }: { turn: TurnSummary }): ReactNode {
  const { id, userId, code, detail, retryable, endedAt, createdAt } = turn;
  return (
    <Row
      title={<ConversationLink of={turn} />}
      note={joined(moment(endedAt ?? createdAt), code && failureOf(code), detail)}
    >
      {retryable ? (
        <RetryButton turnId={id} userId={turn.roomId === undefined ? userId : undefined} />
      ) : (
        <Badge>A later reply took over</Badge>
      )}
      <WhyButton label="Details" turnId={id} />
    </Row>
  );
}

function RetriedTogether(): ReactNode {
  const count = useFleet()?.failedTurns;
  return `The model is asked again for ${count === undefined ? 'each failed reply' : counted(count, 'failed reply', 'failed replies')}, on every page of this list. Each reply goes to its user.`;
}

export function FailedTurns(): ReactNode {
  const shown = useOption('show', SHOWN, 'unanswered');
  const retryable = shown.value === 'unanswered' ? 'true' : undefined;
  const turns = usePages(
    ['failed', retryable],
    (page) => reader().request('get', '/v1/turns', { query: { ...page, state: 'failed', retryable } }),
    CLOSELY,
  );
  const [outcome, setOutcome] = useSessionStorageState<string>('kith.retried');

  async function retryAll(): Promise<void> {
    const { retried, remaining } = await kith().request('post', '/v1/turns/retry', {});
    const rest = remaining > 0 ? ` Retry all again for the other ${remaining}.` : '';
    setOutcome(`Started ${counted(retried, 'reply', 'replies')} again. Any that fails comes back to this list.${rest}`);
  }
  const retryAllButton = (turns.previous || turns.page.data?.data.some((turn) => turn.retryable)) && (
    <ConfirmButton label="Retry all" needs="retryTurns" question="Retry every failed reply?" act={retryAll}>
      <RetriedTogether />
    </ConfirmButton>
  );
  return (
    <Card title="Failed replies" action={retryAllButton}>
      <Choice label="Show" {...shown} />
      {outcome && <Notice action={<Button label="Dismiss" onPress={() => setOutcome('')} />}>{outcome}</Notice>}
      <Paged
        from={turns}
        keyOf={byId}
        empty={<Empty title="No failed replies">A reply that cannot be written shows up here.</Empty>}
      >
        {(turn) => <FailedRow turn={turn} />}
      </Paged>
    </Card>
  );
}
