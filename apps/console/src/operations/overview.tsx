import { type ReactNode, useMemo } from 'react';
import { Link } from 'react-router';
import { type Fleet, kith } from '../api/gateway.ts';
import { CLOSELY, useRead } from '../api/reading.ts';
import { ConfirmButton } from '../ui/buttons.tsx';
import { Card, Values } from '../ui/layout.tsx';
import { List, Row } from '../ui/lists.tsx';
import { Badge, Loaded, Notice } from '../ui/states.tsx';
import { counted, duration, figure, PURPOSES, spelled } from '../ui/wording.ts';
import { type Concern, concernOf, concernsOf, isHeldUp, LATE_SECONDS } from './concerns.ts';

const setPaused = (paused: boolean): unknown => kith().request('patch', '/v1/fleet', { body: { paused } });

function Concerns({ concerns, empty }: { concerns: Concern[]; empty: string }): ReactNode {
  return (
    <List items={concerns} keyOf={({ key }) => key} empty={<p className="muted">{empty}</p>}>
      {({ title, advice, link }) => (
        <Row title={<strong>{title}</strong>} note={advice}>
          {link && (
            <Link className="button" to={link.to}>
              {link.label}
            </Link>
          )}
        </Row>
      )}
    </List>
  );
}

function Verdict({ fleet, concerns }: { fleet: Fleet; concerns: Concern[] }): ReactNode {
  if (fleet.paused) {
    const resume = (
      <ConfirmButton
        label="Resume the fleet"
        needs="changeFleet"
        className="primary"
        question="Resume the fleet?"
        act={() => setPaused(false)}
      >
        Every persona answers the messages that have waited, unless it or the chat is paused too.
      </ConfirmButton>
    );
    return (
      <Notice tone="warn" action={resume}>
        <strong>The fleet is paused.</strong> Messages are kept, and nobody is answered.
      </Notice>
    );
  }
  return (
    <Notice tone={concerns.length > 0 ? 'warn' : 'good'}>
      <strong>
        {concerns.length > 0 ? `${counted(concerns.length, 'thing needs', 'things need')} you.` : 'Nobody is held up.'}
      </strong>
    </Notice>
  );
}

function Backlog({ backlog }: Pick<Fleet, 'backlog'>): ReactNode {
  if (backlog.length === 0) return <p className="muted">No work is waiting for a worker.</p>;
  return (
    <ul className="rows">
      {backlog.map(({ service, kind, lane, steps, oldestSeconds }) => (
        <Row
          key={kind + lane}
          title={`${spelled(kind)}: ${counted(steps, 'step')}`}
          note={`${spelled(service)} worker · ${lane}`}
        >
          <Badge tone={oldestSeconds > LATE_SECONDS ? 'warn' : 'plain'}>Oldest {duration(oldestSeconds * 1000)}</Badge>
        </Row>
      ))}
    </ul>
  );
}

const figuresOf = ({ openTurns, failedTurns, awaitedApprovals, unhandledFlags }: Fleet): Record<string, string> => ({
  'Replies to come': figure(openTurns),
  'Failed replies': figure(failedTurns),
  Approvals: figure(awaitedApprovals),
  'Safety flags': figure(unhandledFlags),
});

const modelsOf = ({ models }: Fleet): Record<string, string> =>
  Object.fromEntries(
    Object.entries(PURPOSES).map(([purpose, name]) => [name, models[purpose]?.join(', then ') || 'off']),
  );

function Status({ fleet, at, isStale }: { fleet: Fleet; at: number; isStale: boolean }): ReactNode {
  const concerns = useMemo(() => concernsOf(fleet, at), [fleet, at]);
  const usual = useMemo(
    () => fleet.waiting.flatMap((wait) => (isHeldUp(wait, at) ? [] : concernOf(wait, at))),
    [fleet, at],
  );
  const pause = !fleet.paused && (
    <ConfirmButton
      label="Pause the fleet"
      needs="changeFleet"
      className="risky"
      question={`Pause ${counted(fleet.personas, 'persona')}?`}
      act={() => setPaused(true)}
    >
      No persona replies until you resume. Messages are still accepted, and a crisis is still answered.
    </ConfirmButton>
  );
  return (
    <>
      {isStale ? (
        <Notice tone="warn">
          <strong>It is not known whether anyone is waiting.</strong>
        </Notice>
      ) : (
        <Verdict fleet={fleet} concerns={concerns} />
      )}
      <Values look="figures" of={figuresOf(fleet)} />
      <div className="split">
        <div className="stack">
          <Card title="Needs you">
            <Concerns concerns={concerns} empty="Nothing." />
          </Card>
          <Card title="Waiting as usual">
            <Concerns concerns={usual} empty="Nobody." />
          </Card>
          <Card title="Backlog" action={pause}>
            <Backlog backlog={fleet.backlog} />
          </Card>
        </div>
        <Card title="Models" action={<Badge>Kith {fleet.version}</Badge>}>
          <Values look="facts" of={modelsOf(fleet)} />
        </Card>
      </div>
    </>
  );
}

export function Overview(): ReactNode {
  const fleet = useRead('/v1/fleet', {}, CLOSELY);
  const at = fleet.dataUpdatedAt;
  return <Loaded from={fleet}>{(data) => <Status fleet={data} at={at} isStale={fleet.isError} />}</Loaded>;
}
