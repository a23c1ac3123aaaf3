import type { TracedTurn } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { useEvents } from '../api/use-events.ts';
import { useLoad } from '../api/use-load.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Row, Values } from '../ui/layout.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { cost, duration, figure, spelled } from '../ui/wording.ts';
import { describe, detailsOf } from './trace.ts';

function Timeline({ turn: { trace, createdAt } }: { turn: TracedTurn }): ReactNode {
  const offsets = trace.map(({ at }) => Math.max(0, Date.parse(at) - Date.parse(createdAt)));
  const share = (ms: number): string => `${(100 * ms) / Math.max(1, ...offsets)}%`;
  const steps = trace.map((entry, id) => ({
    id,
    ...describe(entry),
    from: offsets[id - 1] ?? 0,
    until: offsets[id] ?? 0,
  }));
  return (
    <ol className="steps" aria-label="Timeline">
      {steps.map(({ id, title, note, from, until }) => (
        <li key={id} className={/failed/i.test(title) ? 'failed' : 'done'}>
          <div className="line spread">
            <strong>{title}</strong>
            <small>+{duration(until)}</small>
          </div>
          <small>{note}</small>
          <span className="span">
            <i style={{ marginLeft: share(from), width: share(until - from) }} />
          </span>
        </li>
      ))}
    </ol>
  );
}

function Explanation({ turn }: { turn: TracedTurn }): ReactNode {
  if (turn.trace.length === 0)
    return <Empty title="This turn has no trace">Traces go when they expire, or when a memory is forgotten.</Empty>;
  const details = turn.trace.map(detailsOf);
  const sum = (field: 'inputTokens' | 'outputTokens' | 'cost'): number =>
    details.reduce((total, { usage }) => total + (usage?.[field] ?? 0), 0);
  const memories = details.findLast((entry) => entry.memories)?.memories ?? [];
  const draft = details.findLast((entry) => entry.bubbles && entry.prompt);
  const prompt = draft?.prompt?.map((message, id) => ({ id, ...message }));
  const totals = {
    Took: turn.endedAt ? duration(Date.parse(turn.endedAt) - Date.parse(turn.createdAt)) : spelled(turn.state),
    'Tokens in': figure(sum('inputTokens')),
    'Tokens out': figure(sum('outputTokens')),
    Cost: cost(sum('cost')),
  };
  return (
    <>
      <Values look="figures" of={totals} />
      <h3>Timeline</h3>
      <Timeline turn={turn} />
      <h3>Memories used</h3>
      {memories.length === 0 && <p className="muted">Nothing was recalled.</p>}
      <ul className="rows" aria-label="Memories used">
        {memories.map(({ id, text, kind, stage, past }) => (
          <Row key={id} title={text} note={`${spelled(kind)} · ${stage}${past ? ' · superseded' : ''}`} />
        ))}
      </ul>
      {prompt && <h3>Prompt</h3>}
      {draft?.note && <Notice>{draft.note}</Notice>}
      {prompt?.map(({ id, role, content }) => (
        <details key={id}>
          <summary>
            {spelled(role)} <small>{figure(content.length)} characters</small>
          </summary>
          <pre>{content}</pre>
        </details>
      ))}
    </>
  );
}

/** Keeps the panel of a turn that is still open up to date. */
function Follower({ conversationId, reload }: { conversationId: string; reload(): void }): ReactNode {
  useEvents({ conversationId }, { onStart: reload, onEvent: reload });
  return null;
}

export function WhyPanel({ turnId: id, onClose }: { turnId: string; onClose(): void }): ReactNode {
  const turn = useLoad(id, () => kith().request('get', '/v1/turns/{id}', { id }));
  return (
    <Dialog title="Why this reply" className="drawer" onClose={onClose}>
      <Loaded from={turn}>{(data) => <Explanation turn={data} />}</Loaded>
      {turn.data?.endedAt === null && <Follower conversationId={turn.data.conversationId} reload={turn.reload} />}
    </Dialog>
  );
}
