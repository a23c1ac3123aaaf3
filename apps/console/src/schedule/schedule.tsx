import type { Day, Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import { CLOSELY, useRead } from '../api/reading.ts';
import { useFilter } from '../shell/address.ts';
import { DialogButton } from '../ui/buttons.tsx';
import { addDays, dateLabel, daysBetween, nowIn } from '../ui/dates.ts';
import { Card } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { TaskNotice, useWatched } from '../ui/task-notice.tsx';
import { spelled } from '../ui/wording.ts';
import { DayBar, Hours } from './day-bar.tsx';
import { DayCard } from './day-card.tsx';
import { RoutineEditor } from './routine-editor.tsx';

const isDate = (text: string): boolean => /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));

export function Schedule({ persona }: { persona: Persona }): ReactNode {
  const { id, timezone } = persona;
  const now = nowIn(timezone);
  const [asked, setDate] = useFilter('day', now.date);
  const date = isDate(asked) ? asked : now.date;
  const first = addDays(now.date, 7 * Math.floor(daysBetween(now.date, date) / 7));
  const query = { from: addDays(first, -1), until: addDays(first, 6), routine: 'true' };
  const week = useRead('/v1/personas/{id}/schedule', { id, query }, CLOSELY);
  const tasks = useRead('/v1/personas/{id}/tasks', { id }, CLOSELY).data?.data;
  // How the planning of a day went matters only until that day is over, or while it is on screen.
  const watched = useWatched(
    id,
    tasks?.filter((task) => [first, now.date].some((from) => (task.date ?? '') >= from)),
  );

  const dayAt = (at: string): Day | undefined => week.data?.data.find((day) => day.date === at);
  const before = (at: string): Day['blocks'] => dayAt(addDays(at, -1))?.blocks ?? [];
  const day = dayAt(date);
  const activities = new Set(
    week.data?.data.flatMap(({ blocks, calendar = [] }) => [...blocks, ...calendar].map(({ activity }) => activity)),
  );
  const buttons = (
    <>
      <DialogButton label="Edit routine" needs="changePersona" title="Edit the routine" size="wide">
        {(close) => <RoutineEditor persona={persona} onDone={close} />}
      </DialogButton>
      <button type="button" onClick={() => setDate(addDays(date, -7))}>
        Earlier
      </button>
      <button type="button" onClick={() => setDate(addDays(date, 7))}>
        Later
      </button>
    </>
  );
  return (
    <>
      <TaskNotice watched={watched} />
      <Card title="Week" action={buttons}>
        <Loaded from={week}>
          {({ data }) => (
            <div className="week">
              <Hours />
              {data
                .filter((one) => one.date >= first)
                .map(({ date: at, blocks, calendar }) => (
                  <button key={at} type="button" aria-pressed={at === date} onClick={() => setDate(at)}>
                    <span>{at === now.date ? 'Today' : dateLabel(at, { weekday: 'short', day: 'numeric' })}</span>
                    <DayBar
                      blocks={blocks}
                      before={before(at)}
                      events={calendar}
                      now={at === now.date ? now.time : undefined}
                    />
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
      {day && <DayCard key={date} id={id} day={day} before={before(date)} onPlanning={watched.watch} />}
    </>
  );
}
