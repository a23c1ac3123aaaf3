import type { Day, Persona, PlanScope } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { useEvents } from '../api/use-events.ts';
import { useLoad } from '../api/use-load.ts';
import { ConfirmButton } from '../ui/action-button.tsx';
import { addDays, dateLabel, nowIn } from '../ui/dates.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Choice, Field, Form, type Values } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { Badge, Loaded, Notice } from '../ui/states.tsx';
import { MODES, spelled } from '../ui/wording.ts';
import { DayBar, Hours, nameOf } from './day-bar.tsx';
import { DayEditor } from './day-editor.tsx';

const SOURCES: Record<Day['source'], string> = { manual: 'Edited', generated: 'Planned', routine: 'Usual routine' };
const SCOPES: Record<PlanScope, string> = { day: 'This day', week: 'Seven days', month: 'An outline of 30 days' };

function Blocks({ day }: { day: Day }): ReactNode {
  if (day.blocks.length === 0) return <p className="muted">Nothing is planned, so the whole day is free.</p>;
  return (
    <ul className="blocks">
      {day.blocks.map((block) => (
        <li key={block.startsAt + block.endsAt}>
          <i className={`activity ${block.activity}`} />
          <span className="muted">
            {block.start}–{block.end}
          </span>
          <span className="grow">{nameOf(block)}</span>
          <small>{MODES[block.mode]}</small>
        </li>
      ))}
    </ul>
  );
}

export function Schedule({
  persona: { id, timezone },
  onChange,
}: {
  persona: Persona;
  onChange(): unknown;
}): ReactNode {
  const now = nowIn(timezone);
  const [{ first, date }, setView] = useState({ first: now.date, date: now.date });
  const [dialog, setDialog] = useState<'edit' | 'plan'>();
  const [planning, setPlanning] = useState<{ failure?: string }>();
  const week = useLoad(first, () => {
    const query = { from: addDays(first, -1), until: addDays(first, 6), routine: 'true' };
    return kith().request('get', '/v1/personas/{id}/schedule', { id, query });
  });
  const changed = (): Promise<unknown> => Promise.all([week.reload(), onChange()]);
  useEvents(
    { personaId: id },
    {
      onEvent({ type, data }) {
        if (type === 'schedule.failed') setPlanning({ failure: data.detail });
        if (type === 'schedule.planned') setPlanning(undefined);
        if (type === 'schedule.planned' || type === 'persona.ready') void changed();
      },
    },
  );

  const dayAt = (at: string): Day | undefined => week.data?.data.find((day) => day.date === at);
  const before = (at: string): Day['blocks'] => dayAt(addDays(at, -1))?.blocks ?? [];
  const move = (days: number): void => setView({ first: addDays(first, days), date: addDays(date, days) });
  const close = (): void => setDialog(undefined);
  const reset = (): Promise<unknown> =>
    kith().request('delete', '/v1/personas/{id}/schedule/{date}', { id, date }).then(changed);

  async function plan(values: Values): Promise<void> {
    const body = { scope: values.choice('scope', SCOPES), date, instruction: values.text('instruction') || undefined };
    // Planning is marked as started first, since its event can arrive before the request is answered.
    setPlanning({});
    await kith()
      .request('post', '/v1/personas/{id}/schedule', { id, body })
      .catch((error: unknown) => {
        setPlanning(undefined);
        throw error;
      });
    close();
  }

  const day = dayAt(date);
  const activities = new Set(week.data?.data.flatMap(({ blocks }) => blocks.map(({ activity }) => activity)));
  const weeks = (
    <>
      <button type="button" onClick={() => move(-7)}>
        Earlier
      </button>
      <button type="button" onClick={() => move(7)}>
        Later
      </button>
    </>
  );
  return (
    <>
      <Card title="Week" action={weeks}>
        <Loaded from={week}>
          {({ data }) => (
            <div className="week">
              <Hours />
              {data
                .filter((one) => one.date >= first)
                .map(({ date: at, blocks }) => (
                  <button
                    key={at}
                    type="button"
                    aria-pressed={at === date}
                    onClick={() => setView({ first, date: at })}
                  >
                    <span>{at === now.date ? 'Today' : dateLabel(at, { weekday: 'short', day: 'numeric' })}</span>
                    <DayBar blocks={blocks} before={before(at)} now={at === now.date ? now.time : undefined} />
                  </button>
                ))}
            </div>
          )}
        </Loaded>
        <div className="line legend">
          {[...activities].map((activity) => (
            <small key={activity}>
              <i className={`activity ${activity}`} /> {spelled(activity)}
            </small>
          ))}
          <small>Times are in {timezone}. Gaps are free time.</small>
        </div>
      </Card>
      {day && (
        <Card
          title={dateLabel(date, { weekday: 'long', month: 'long', day: 'numeric' })}
          action={<Badge>{SOURCES[day.source]}</Badge>}
        >
          {planning?.failure && <Notice tone="bad">Planning failed. {planning.failure}</Notice>}
          {planning && !planning.failure && (
            <Notice>The model is planning. Days that you edited stay as they are.</Notice>
          )}
          {day.outline && <p className="prose">{day.outline}</p>}
          <Blocks day={day} />
          <div className="line">
            <button type="button" className="primary" onClick={() => setDialog('edit')}>
              Edit day
            </button>
            <button type="button" onClick={() => setDialog('plan')}>
              Plan with the model
            </button>
            {day.source !== 'routine' && (
              <ConfirmButton label="Reset day" act={reset}>
                This day's plan is deleted, and the usual routine holds again.
              </ConfirmButton>
            )}
          </div>
        </Card>
      )}
      {day && dialog === 'edit' && (
        <DayEditor id={id} day={day} before={before(date)} onSaved={() => changed().then(close)} onClose={close} />
      )}
      {dialog === 'plan' && (
        <Dialog title={`Plan from ${dateLabel(date, { month: 'long', day: 'numeric' })}`} onClose={close}>
          <Form submit="Plan" onSubmit={plan}>
            <Choice label="What to plan" name="scope" options={SCOPES} />
            <Field label="Instruction" name="instruction" placeholder="A trip to the coast" />
          </Form>
        </Dialog>
      )}
    </>
  );
}
