import type { Block, Day } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith, reader } from '../api/gateway.ts';
import { useDraft } from '../ui/draft.ts';
import { Form } from '../ui/form.tsx';
import { BlockRows } from './block-rows.tsx';
import { DayBar, Hours } from './day-bar.tsx';

const fieldsOf = (day: Day | undefined): { thisDay: Block[] } => ({
  thisDay: day?.blocks.map(({ startsAt: _from, endsAt: _until, ...block }) => block) ?? [],
});

interface EditorProps {
  id: string;
  day: Day;
  before: Block[];
  onDone(): void;
}

export function DayEditor({ id, day, before, onDone }: EditorProps): ReactNode {
  const { date } = day;
  const draft = useDraft(['day', id, date], fieldsOf(day));

  async function save(): Promise<void> {
    const query = { from: date, until: date, routine: 'true' };
    const latest = fieldsOf((await reader().request('get', '/v1/personas/{id}/schedule', { id, query })).data[0]);
    const blocks = draft.changesTo(latest).thisDay;
    // Saving a day as it is would fix it, and it would no longer follow the routine.
    if (blocks) await kith().request('put', '/v1/personas/{id}/schedule/{date}', { id, date, body: { blocks } });
  }
  return (
    <>
      <div>
        <Hours />
        <DayBar blocks={draft.values.thisDay} before={before} events={day.calendar} />
      </div>
      <Form submit="Save day" draft={draft} onSubmit={save} onDone={onDone}>
        <BlockRows {...draft.bind('thisDay')} />
      </Form>
    </>
  );
}
