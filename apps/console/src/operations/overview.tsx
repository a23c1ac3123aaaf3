import type { ReactNode } from 'react';
import { type Fleet, kith } from '../api/gateway.ts';
import { useLoad } from '../api/use-load.ts';
import { ActionButton, ConfirmButton } from '../ui/action-button.tsx';
import { Card, Row, Values } from '../ui/layout.tsx';
import { Badge, Empty, Loaded, Notice } from '../ui/states.tsx';
import { counted, duration, figure, spelled } from '../ui/wording.ts';

const REFRESH_MS = 3000;
const LATE_SECONDS = 30;

function Backlog({ backlog }: Pick<Fleet, 'backlog'>): ReactNode {
  if (backlog.length === 0) return <Empty title="The workers are keeping up">No step is waiting for one.</Empty>;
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

const figuresOf = ({ personas, openTurns, failedTurns, backlog }: Fleet): Record<string, string> => ({
  Personas: figure(personas),
  'Open turns': figure(openTurns),
  'Steps due': figure(backlog.reduce((sum, { steps }) => sum + steps, 0)),
  'Turns to retry': figure(failedTurns),
});

const modelsOf = ({ models }: Fleet): Record<string, string> =>
  Object.fromEntries(Object.entries(models).map(([purpose, chain]) => [purpose, chain.join(', then ') || 'off']));

export function Overview(): ReactNode {
  const fleet = useLoad('fleet', () => kith().request('get', '/v1/fleet', {}), REFRESH_MS);
  const change = (body: { paused: boolean }): Promise<void> =>
    kith().request('patch', '/v1/fleet', { body }).then(fleet.reload);
  const pauseButton = (
    <ConfirmButton label="Pause the fleet" act={() => change({ paused: true })}>
      No persona replies until you resume. Messages are still accepted, and a crisis is still answered.
    </ConfirmButton>
  );
  return (
    <Loaded from={fleet}>
      {(data) => (
        <>
          {data.paused && (
            <Notice
              tone="warn"
              action={<ActionButton label="Resume the fleet" act={() => change({ paused: false })} />}
            >
              The fleet is paused. Messages are accepted and held.
            </Notice>
          )}
          <Values look="figures" of={figuresOf(data)} />
          <div className="split">
            <Card title="Backlog" action={!data.paused && pauseButton}>
              <Backlog backlog={data.backlog} />
            </Card>
            <Card title="Models" action={<Badge>Kith {data.version}</Badge>}>
              <Values look="facts" of={modelsOf(data)} />
            </Card>
          </div>
        </>
      )}
    </Loaded>
  );
}
