import type { Activity, Block, Day, Mode } from '@kith/contracts';
import { type ReactNode, useState } from 'react';
import { kith } from '../api/gateway.ts';
import { dateLabel } from '../ui/dates.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Choice, Field, Form } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';
import { MODES } from '../ui/wording.ts';
import { DayBar, Hours } from './day-bar.tsx';

const ACTIVITIES: Record<Activity, string> = {
  sleep: 'Sleep',
  work: 'Work',
  study: 'Study',
  job_search: 'Job search',
  travel: 'Travel',
  commute: 'Commute',
  rest: 'Rest',
  meal: 'Meal',
  exercise: 'Exercise',
  errand: 'Errand',
  social: 'Social',
  free: 'Free',
};

/** Prepares a block for the form. A time input has no 24:00, so that end becomes 00:00, which means the same. */
function editable({ startsAt: _from, endsAt: _until, ...block }: Day['blocks'][number]): Block {
  return { ...block, end: block.end.replace('24:00', '00:00') };
}

function BlockFields({ block, edit }: { block: Block; edit(change: Partial<Block>): void }): ReactNode {
  return (
    <>
      <Field
        label="From"
        type="time"
        required
        value={block.start}
        onChange={({ target }) => edit({ start: target.value })}
      />
      <Field
        label="Until"
        type="time"
        required
        value={block.end}
        onChange={({ target }) => edit({ end: target.value })}
      />
      <Choice
        label="Activity"
        options={ACTIVITIES}
        value={block.activity}
        onChange={({ target }) => edit({ activity: target.value as Activity, mode: undefined })}
      />
      <Choice
        label="Presence"
        options={{ '': 'As usual', ...MODES }}
        value={block.mode ?? ''}
        onChange={({ target }) => edit({ mode: (target.value as Mode | '') || undefined })}
      />
      <Field
        label="Title"
        value={block.title ?? ''}
        onChange={({ target }) => edit({ title: target.value || undefined })}
      />
    </>
  );
}

interface EditorProps {
  id: string;
  day: Day;
  before: Block[];
  onSaved(): unknown;
  onClose(): void;
}

export function DayEditor({ id, day, before, onSaved, onClose }: EditorProps): ReactNode {
  const { date } = day;
  const [rows, setRows] = useState(() => day.blocks.map((block, key) => ({ key, block: editable(block) })));
  const blocks = rows.map(({ block }) => block);
  const edit = (key: number, change: Partial<Block>): void =>
    setRows(rows.map((row) => (row.key === key ? { key, block: { ...row.block, ...change } } : row)));
  const add = (): void =>
    setRows([
      ...rows,
      { key: (rows.at(-1)?.key ?? 0) + 1, block: { start: '19:00', end: '20:00', activity: 'social' } },
    ]);
  const save = (): Promise<unknown> =>
    kith().request('put', '/v1/personas/{id}/schedule/{date}', { id, date, body: { blocks } }).then(onSaved);

  return (
    <Dialog
      title={`Edit ${dateLabel(date, { weekday: 'long', month: 'long', day: 'numeric' })}`}
      className="wide"
      onClose={onClose}
    >
      <div>
        <Hours />
        <DayBar blocks={blocks} before={before} />
      </div>
      <Form submit="Save day" onSubmit={save}>
        {rows.map(({ key, block }, index) => (
          <fieldset key={key} className="block-fields" aria-label={`Block ${index + 1}`}>
            <BlockFields block={block} edit={(change) => edit(key, change)} />
            <button
              type="button"
              className="quiet"
              aria-label="Remove block"
              onClick={() => setRows(rows.filter((row) => row.key !== key))}
            >
              <Icon name="close" />
            </button>
          </fieldset>
        ))}
        <div className="line">
          <button type="button" onClick={add}>
            <Icon name="plus" /> Add block
          </button>
          <small>An end before the start is on the next day.</small>
        </div>
      </Form>
    </Dialog>
  );
}
