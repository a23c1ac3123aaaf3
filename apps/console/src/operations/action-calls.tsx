import type { ActionCall, CallStatus } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { usePages } from '../api/use-pages.ts';
import { WhyPanel } from '../chat/why-panel.tsx';
import { href } from '../shell/route.ts';
import { ActionButton } from '../ui/action-button.tsx';
import { Card, Row } from '../ui/layout.tsx';
import { Badge, Empty, Paged, type Tone } from '../ui/states.tsx';
import { counted, moment, spelled } from '../ui/wording.ts';

const REFRESH_MS = 5000;

const TONES: Partial<Record<CallStatus, Tone>> = {
  succeeded: 'good',
  waiting: 'warn',
  failed: 'bad',
  invalid: 'bad',
  refused: 'bad',
};

/** Shows the buttons that approve or deny a waiting call. */
export function Decide({ call: { id, approval }, onChange }: { call: ActionCall; onChange(): unknown }): ReactNode {
  const decide = (body: { approve: boolean }): Promise<unknown> =>
    kith().request('post', '/v1/action-calls/{id}/decision', { id, body }).then(onChange);
  return (
    <>
      <ActionButton
        label={approval === 'user' ? 'Confirm for the user' : 'Approve'}
        className="primary"
        act={() => decide({ approve: true })}
      />
      <ActionButton label="Deny" act={() => decide({ approve: false })} />
    </>
  );
}

function summaryOf({ status, approval, createdAt, expiresAt, decidedBy, attempts, error, result }: ActionCall): string {
  const parts = [
    moment(createdAt),
    status === 'waiting' && expiresAt && `Waits for the ${approval} until ${moment(expiresAt)}`,
    decidedBy && `Decided by ${decidedBy}`,
    attempts > 1 && counted(attempts, 'attempt'),
    error,
    result,
  ];
  return parts.filter(Boolean).join(' · ');
}

export function ActionCalls({ personaId }: { personaId?: string }): ReactNode {
  const [explained, setExplained] = useState<string>();
  const read = (status?: 'waiting') => (page: object) =>
    kith().request('get', '/v1/action-calls', { query: { ...page, personaId, status } });
  const waiting = usePages(`waiting ${personaId}`, read('waiting'), REFRESH_MS);
  const all = usePages(`all ${personaId}`, read(), REFRESH_MS);
  const reload = (): Promise<unknown> => Promise.all([waiting.reload(), all.reload()]);

  const row = (call: ActionCall, { decidable }: { decidable: boolean }): ReactNode => (
    <Row
      key={call.id}
      title={
        <>
          <strong>{call.name}</strong> <Badge tone={TONES[call.status] ?? 'plain'}>{spelled(call.status)}</Badge>{' '}
          <a href={href('conversations', call.conversationId)}>
            {call.personaId} with {call.userId}
          </a>
          <pre>{JSON.stringify(call.arguments)}</pre>
        </>
      }
      note={summaryOf(call)}
    >
      {decidable && <Decide call={call} onChange={reload} />}
      <button type="button" onClick={() => setExplained(call.turnId)}>
        Trace
      </button>
    </Row>
  );
  return (
    <>
      <Card title="Waiting for a decision">
        <Paged from={waiting} empty={<p className="muted">Nothing is waiting.</p>}>
          {(call) => row(call, { decidable: true })}
        </Paged>
      </Card>
      <Card title="Calls">
        <Paged from={all} empty={<Empty title="No calls yet">Each use of an action shows up here.</Empty>}>
          {(call) => row(call, { decidable: false })}
        </Paged>
      </Card>
      {explained && <WhyPanel turnId={explained} onClose={() => setExplained(undefined)} />}
    </>
  );
}
