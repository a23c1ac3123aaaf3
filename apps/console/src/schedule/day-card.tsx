import type { Block, Day, Task } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { ConfirmButton, DialogButton } from '../ui/buttons.tsx';
import { dateLabel } from '../ui/dates.ts';
import { Card } from '../ui/layout.tsx';
import { Badge } from '../ui/states.tsx';
import { counted, MODES } from '../ui/wording.ts';
import { nameOf } from './day-bar.tsx';
import { DayEditor } from './day-editor.tsx';
import { PlanForm } from './plan-form.tsx';
import { overlapped } from './spans.ts';

const SOURCES: Record<Day['source'], string> = { manual: 'Edited', generated: 'Planned', routine: 'Usual routine' };

function Blocks({ day: { blocks, calendar = [] } }: { day: Day }): ReactNode {
  if (blocks.length + calendar.length === 0)
    return <p className="muted">Nothing is planned, so the whole day is free.</p>;
  const losing = overlapped(blocks, calendar);
  return (
    <ul className="blocks">
      {[...blocks, ...calendar]
        .sort((a, b) => a.startsAt.localeCompare(b.startsAt))
        .map((block, key) => ({ block, key }))
        .map(({ block, key }) => (
          <li key={key}>
            <i className={`activity ${block.activity}`} />
            <span className="muted">
              {block.start}–{block.end}
            </span>
            <span className="grow">
              {nameOf(block)} {calendar.includes(block) && <Badge>From the calendar</Badge>}{' '}
              {losing.includes(block) && <Badge tone="warn">Gives way to another block</Badge>}
              {block.description && <small className="happening">{block.description}</small>}
            </span>
            <small>{MODES[block.mode]}</small>
          </li>
        ))}
    </ul>
  );
}

interface DayProps {
  id: string;
  day: Day;
  /** The blocks of the day before. */
  before: Block[];
  onPlanning(work: Pick<Task, 'kind' | 'date'>[]): void;
}

export function DayCard({ id, day, before, onPlanning }: DayProps): ReactNode {
  const { date, source, outline, blocks } = day;
  const name = dateLabel(date, { weekday: 'long', month: 'long', day: 'numeric' });
  return (
    <Card title={name} action={<Badge>{SOURCES[source]}</Badge>}>
      {outline && <p className="prose">{outline}</p>}
      <Blocks day={day} />
      <div className="line">
        <DialogButton label="Edit day" needs="putDay" className="primary" title={`Edit ${name}`} size="wide">
          {(close) => <DayEditor id={id} day={day} before={before} onDone={close} />}
        </DialogButton>
        <DialogButton label="Plan with the model" needs="requestPlan" title={`Plan from ${name}`}>
          {(close) => <PlanForm id={id} date={date} onStarted={onPlanning} onDone={close} />}
        </DialogButton>
        {source !== 'routine' && (
          <ConfirmButton
            label="Reset day"
            needs="deleteDay"
            className="risky"
            question={`Reset ${name}?`}
            act={() => kith().request('delete', '/v1/personas/{id}/schedule/{date}', { id, date })}
          >
            This deletes the day's {counted(blocks.length, 'block')}, and the usual routine holds again.
          </ConfirmButton>
        )}
      </div>
    </Card>
  );
}
