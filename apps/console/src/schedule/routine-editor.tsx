import type { Persona, Routine, Weekday } from '@kith/contracts';
import type { ReactNode } from 'react';
import { changePersona } from '../persona/change.ts';
import { type Bound, useDraft } from '../ui/draft.ts';
import { Check, memberOf } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { spelled } from '../ui/wording.ts';
import { BlockRows } from './block-rows.tsx';

const WEEK: Weekday[] = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

function Days(days: Bound<Weekday[]>): ReactNode {
  return (
    <div className="line weekdays">
      {WEEK.map((day) => (
        <Check key={day} label={spelled(day)} {...memberOf(days, day)} />
      ))}
    </div>
  );
}

export function RoutineEditor({
  persona: { id, displayName, routine, createdAt },
  onDone,
}: {
  persona: Persona;
  onDone(): void;
}): ReactNode {
  const draft = useDraft(['routine', id, createdAt], { routine });
  const ask = {
    question: `Replace the routine of ${displayName}?`,
    effects: 'The days that the model has planned from today on are deleted. Days that were edited by hand stay.',
  };

  async function save(): Promise<void> {
    const dayless = draft.values.routine.findIndex(({ days }) => days?.length === 0);
    if (dayless >= 0) throw new Error(`Row ${dayless + 1} is on no day. Pick a day, or remove the row.`);
    await changePersona(id, (latest) => draft.changesTo({ routine: latest.routine }));
  }
  return (
    <Form submit="Save routine" draft={draft} ask={draft.isEdited ? ask : undefined} onSubmit={save} onDone={onDone}>
      <p className="muted">The usual week. It holds on each day that is neither planned nor edited.</p>
      <BlockRows<Routine[number]>
        {...draft.bind('routine')}
        more={(block: Routine[number], replace) => (
          <Days value={block.days ?? WEEK} onChange={(days) => replace({ ...block, days })} />
        )}
      />
    </Form>
  );
}
