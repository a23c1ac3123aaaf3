import type { RunBeat, StoryRun } from '@kith/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Decide } from '../actions/decide.tsx';
import { kith } from '../api/gateway.ts';
import { CLOSELY, useRead } from '../api/reading.ts';
import { pathTo, usePathParts } from '../shell/address.ts';
import { WhyButton } from '../turns/why-panel.tsx';
import { ConfirmButton } from '../ui/buttons.tsx';
import { Card } from '../ui/layout.tsx';
import { Row } from '../ui/lists.tsx';
import { Badge, Loaded, Notice } from '../ui/states.tsx';
import { joined, spelled } from '../ui/wording.ts';
import { RunPlace, timesOf } from './runs.tsx';
import { standingOf, TONES } from './wording.ts';

function Approval({ callId }: { callId: string }): ReactNode {
  const { data: call } = useRead('/v1/action-calls/{id}', { id: callId });
  return call?.status === 'waiting' && <Decide call={call} />;
}

function BeatRow({ beat }: { beat: RunBeat }): ReactNode {
  const { id, status, callId, turnId, waitingFor } = beat;
  const title = (
    <>
      <strong>{id}</strong> <Badge tone={TONES[status]}>{spelled(status)}</Badge>
    </>
  );
  return (
    <Row title={title} note={standingOf(beat)}>
      {callId && waitingFor?.reason === 'approval' && <Approval callId={callId} />}
      {turnId && <WhyButton label="Details" turnId={turnId} />}
    </Row>
  );
}

function Run({ run }: { run: StoryRun }): ReactNode {
  const { id: runId, storyId: id, status, failure, consent } = run;
  return (
    <>
      <header className="line spread">
        <div className="grow">
          <h1 className="prose">
            Run of <Link to={pathTo('stories', id)}>{id}</Link>
          </h1>
          <p className="prose">
            <Badge tone={TONES[status]}>{spelled(status)}</Badge> <RunPlace run={run} />
          </p>
          <p className="muted">{joined(timesOf(run), consent && `Asked for by the ${consent.by}`)}</p>
        </div>
        {status === 'running' && (
          <ConfirmButton
            label="Cancel run"
            needs="cancelStoryRun"
            className="risky"
            question={`Cancel this run of ${id}?`}
            act={() => kith().request('delete', '/v1/stories/{id}/runs/{runId}', { id, runId })}
          >
            No further beat begins, and it cannot be resumed. What was said and done stays.
          </ConfirmButton>
        )}
      </header>
      {status === 'failed' && <Notice tone="warn">{joined(failure?.beatId, failure?.detail)}</Notice>}
      <Card title="Beats">
        <ul className="rows">
          {run.beats.map((beat) => (
            <BeatRow key={beat.id} beat={beat} />
          ))}
        </ul>
      </Card>
    </>
  );
}

export function RunPage(): ReactNode {
  const [, id = '', runId = ''] = usePathParts();
  const run = useRead('/v1/stories/{id}/runs/{runId}', { id, runId }, CLOSELY);
  return (
    <div className="page">
      <title>{`Run of ${id} · Kith`}</title>
      <Loaded from={run}>{(data) => <Run run={data} />}</Loaded>
    </div>
  );
}
