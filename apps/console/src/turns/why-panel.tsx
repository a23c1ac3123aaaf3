import type { TracedTurn } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { CLOSELY, useRead } from '../api/reading.ts';
import { sourceOf } from '../knowledge/wording.ts';
import { pathTo } from '../shell/address.ts';
import { Button, type ButtonProps } from '../ui/buttons.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Values } from '../ui/layout.tsx';
import { Row } from '../ui/lists.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { costOf, duration, figure, joined, moment, spelled } from '../ui/wording.ts';
import { type Details, describe, detailsOf, type Recalled } from './trace.ts';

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

const RECALLED_AS: Record<string, string> = {
  pinned: 'Pinned',
  mandatory: 'Always kept in mind',
  contextual: 'Matched the message',
};

const whyRecalled = ({ stage, key }: Recalled): string =>
  key ? `Its key came up: ${key}` : stage === 'lore' ? 'Lore that is always there' : (RECALLED_AS[stage] ?? '');

function Memories({ memories }: { memories: Recalled[] }): ReactNode {
  if (memories.length === 0) return <p className="muted">Nothing was recalled.</p>;
  return (
    <ul className="rows" aria-label="Memories used">
      {memories.map((memory) => (
        <Row
          key={memory.id}
          title={memory.text}
          note={joined(spelled(memory.kind), whyRecalled(memory), memory.past && 'No longer true')}
        />
      ))}
    </ul>
  );
}

function Passages({ recalled }: { recalled: Recalled[] }): ReactNode {
  const passages = recalled.flatMap(({ source, ...passage }) => (source ? { ...passage, source } : []));
  if (passages.length === 0) return null;
  return (
    <>
      <h3>Passages used</h3>
      <ul className="rows" aria-label="Passages used">
        {passages.map((passage) => {
          const { id, text, source } = passage;
          const note = (
            <>
              <Link to={pathTo('knowledge', source.collection)}>{source.collection}</Link>
              {` · ${joined(sourceOf(source), whyRecalled(passage))}`}
            </>
          );
          return <Row key={id} title={text} note={note} />;
        })}
      </ul>
    </>
  );
}

/** Shows what the model was given for the draft that became the reply. */
function Sources({ history, note, prompt = [] }: Details): ReactNode {
  const parts = prompt.map((part, id) => ({ id, ...part }));
  return (
    <>
      {history && (
        <>
          <h3>Chat that it read</h3>
          <ul className="rows" aria-label="Chat that it read">
            {history.map(({ id, author, name, text, at }) => (
              <Row key={id} title={text} note={joined(spelled(author), name, moment(at))} />
            ))}
          </ul>
        </>
      )}
      <details>
        <summary>The prompt, as the model got it</summary>
        {note && <Notice>{note}</Notice>}
        {parts.map(({ id, content }) => (
          <pre key={id}>{content}</pre>
        ))}
      </details>
    </>
  );
}

function Explanation({ turn }: { turn: TracedTurn }): ReactNode {
  if (turn.trace.length === 0)
    return <Empty title="No details are kept">They go when they expire, or when a memory is forgotten.</Empty>;
  const details = turn.trace.map(detailsOf);
  const sum = (field: 'inputTokens' | 'outputTokens' | 'cost'): number =>
    details.reduce((total, { usage }) => total + (usage?.[field] ?? 0), 0);
  const draft = details.findLast((entry) => entry.bubbles && entry.prompt);
  const recalled = details.findLast((entry) => entry.memories)?.memories ?? [];
  const totals = {
    Took: turn.endedAt ? duration(Date.parse(turn.endedAt) - Date.parse(turn.createdAt)) : 'Not done yet',
    'Tokens in': figure(sum('inputTokens')),
    'Tokens out': figure(sum('outputTokens')),
    Cost: costOf(sum('inputTokens') + sum('outputTokens'), sum('cost')),
  };
  return (
    <>
      <Values look="figures" of={totals} />
      <h3>Timeline</h3>
      <Timeline turn={turn} />
      <h3>Memories used</h3>
      <Memories memories={recalled.filter(({ source }) => !source)} />
      <Passages recalled={recalled} />
      {draft && <Sources {...draft} />}
    </>
  );
}

function Why({ id }: { id: string }): ReactNode {
  return <Loaded from={useRead('/v1/turns/{id}', { id }, CLOSELY)}>{(turn) => <Explanation turn={turn} />}</Loaded>;
}

/** The explained turn is kept in the address, so that its panel outlasts the bubble or the row that opened it. */
function useExplained(): [turnId: string | null, explain: (turnId: string | null) => void] {
  const [params, setParams] = useSearchParams();
  const others = [...params].filter(([name]) => name !== 'why');
  return [params.get('why'), (id) => setParams(id ? [...others, ['why', id]] : others, { replace: true })];
}

export function WhyPanel(): ReactNode {
  const [id, explain] = useExplained();
  return (
    id && (
      <Dialog title="Why this reply" className="drawer" onClose={() => explain(null)}>
        <Why id={id} />
      </Dialog>
    )
  );
}

export function WhyButton({ turnId, ...button }: ButtonProps & { turnId: string }): ReactNode {
  const [, explain] = useExplained();
  return <Button {...button} needs="getTurn" onPress={() => explain(turnId)} />;
}
