import type { Day, PlanScope, Task } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { useRead } from '../api/reading.ts';
import { addDays, dateLabel, datesFrom } from '../ui/dates.ts';
import { useDraft } from '../ui/draft.ts';
import { Choice, Field } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Notice } from '../ui/states.tsx';

const SCOPES: Record<PlanScope, string> = { day: 'This day', week: 'Seven days', month: 'An outline of 30 days' };
const DAYS_PLANNED: Record<PlanScope, number> = { day: 1, week: 7, month: 0 };

const listed = (dates: string[]): string =>
  dates.map((date) => dateLabel(date, { weekday: 'short', day: 'numeric' })).join(', ');

interface PlanProps {
  id: string;
  date: string;
  onStarted(work: Pick<Task, 'kind' | 'date'>[]): void;
  onDone(): void;
}

export function PlanForm({ id, date, onStarted, onDone }: PlanProps): ReactNode {
  const draft = useDraft(['plan', id], { scope: 'day' as PlanScope, instruction: '' });
  const { scope, instruction } = draft.values;
  const dates = datesFrom(date, DAYS_PLANNED[scope]);
  const week = useRead('/v1/personas/{id}/schedule', { id, query: { from: date, until: addDays(date, 6) } });
  const datesWith = (source: Day['source']): string[] =>
    dates.filter((at) => week.data?.data.some((day) => day.date === at && day.source === source));
  const [edited, planned] = [datesWith('manual'), datesWith('generated')];

  async function plan(): Promise<void> {
    const body = { scope, date, instruction: instruction.trim() || undefined };
    const { kept } = await kith().request('post', '/v1/personas/{id}/schedule', { id, body });
    if (scope === 'month') return onStarted([{ kind: 'outline', date }]);
    const started = dates.filter((at) => !kept.includes(at));
    if (started.length === 0)
      throw new Error('Nothing was planned, since the model never replaces an edited day. Reset the day first.');
    onStarted(started.map((at) => ({ kind: 'day_plan', date: at })));
  }
  return (
    <Form submit="Plan" draft={draft} onSubmit={plan} onDone={onDone}>
      <Choice label="What to plan" options={SCOPES} {...draft.bind('scope')} />
      <Field label="Instruction" placeholder="A trip to the coast" {...draft.bind('instruction')} />
      {planned.length > 0 && <Notice tone="warn">This replaces the plan for {listed(planned)}.</Notice>}
      {edited.length > 0 && <Notice tone="warn">Edited by hand, and so left alone: {listed(edited)}.</Notice>}
      {scope === 'month' && <Notice>This replaces any outline of these days. Later plans follow it.</Notice>}
    </Form>
  );
}
