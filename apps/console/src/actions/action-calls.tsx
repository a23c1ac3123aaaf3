import type { ActionCall, CallStatus } from '@kith/contracts';
import type { ReactNode } from 'react';
import { useActor } from '../api/actors.ts';
import { reader } from '../api/gateway.ts';
import { CLOSELY, type PageRequest, usePages } from '../api/reading.ts';
import { ConversationLink } from '../persona/names.tsx';
import { WhyButton } from '../turns/why-panel.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { Badge, Empty, type Tone } from '../ui/states.tsx';
import { counted, joined, moment, spelled } from '../ui/wording.ts';
import { argumentsLine } from './arguments.ts';
import { Decide } from './decide.tsx';

const TONES: Partial<Record<CallStatus, Tone>> = {
  succeeded: 'good',
  waiting: 'warn',
  failed: 'bad',
  invalid: 'bad',
  refused: 'bad',
};

const summaryOf = (
  { status, approval, createdAt, expiresAt, attempts, error, result }: ActionCall,
  decider: string | null,
): string =>
  joined(
    moment(createdAt),
    status === 'waiting' && expiresAt && `Waits for the ${approval} until ${moment(expiresAt)}`,
    decider && `Decided by ${decider}`,
    attempts > 1 && counted(attempts, 'attempt'),
    error,
    result,
  );

function CallRow({ call, children }: { call: ActionCall; children?: ReactNode }): ReactNode {
  const title = (
    <>
      <strong>{call.name}</strong> <Badge tone={TONES[call.status] ?? 'plain'}>{spelled(call.status)}</Badge>{' '}
      <ConversationLink of={call} />
      <p dir="auto">{argumentsLine(call.arguments)}</p>
    </>
  );
  return (
    <Row title={title} note={summaryOf(call, useActor(call.decidedBy))}>
      {children}
      <WhyButton label="Details" turnId={call.turnId} />
    </Row>
  );
}

export function ActionCalls({ personaId }: { personaId?: string }): ReactNode {
  const read = (status?: 'waiting') => (page: PageRequest) =>
    reader().request('get', '/v1/action-calls', { query: { ...page, personaId, status } });
  const waiting = usePages(['waiting', personaId], read('waiting'), CLOSELY);
  const all = usePages(['calls', personaId], read(), CLOSELY);
  return (
    <>
      <Card title="Waiting for a decision">
        <Paged from={waiting} keyOf={byId} empty={<p className="muted">Nothing is waiting.</p>}>
          {(call) => (
            <CallRow call={call}>
              <Decide call={call} />
            </CallRow>
          )}
        </Paged>
      </Card>
      <Card title="Calls">
        <Paged from={all} keyOf={byId} empty={<Empty title="No calls yet">Each use of an action shows up here.</Empty>}>
          {(call) => <CallRow call={call} />}
        </Paged>
      </Card>
    </>
  );
}
