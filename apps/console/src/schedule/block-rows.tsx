import type { Activity, Block } from '@kith/contracts';
import type { ReactNode } from 'react';
import type { Bound } from '../ui/draft.ts';
import { Choice, Field } from '../ui/fields.tsx';
import { Icon } from '../ui/icon.tsx';
import { MODES } from '../ui/wording.ts';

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

const NEW_BLOCK: Block = { start: '19:00', end: '20:00', activity: 'social' };

function BlockFields({ block, edit }: { block: Block; edit(change: Partial<Block>): void }): ReactNode {
  return (
    <>
      <Field label="From" type="time" required value={block.start} onChange={(start) => edit({ start })} />
      {/* A time field has no 24:00, and an end of 00:00 means the same. */}
      <Field
        label="Until"
        type="time"
        required
        value={block.end.replace('24:00', '00:00')}
        onChange={(end) => edit({ end })}
      />
      <Choice
        label="Activity"
        options={ACTIVITIES}
        value={block.activity}
        onChange={(activity) => edit({ activity, mode: undefined })}
      />
      <Choice
        label="Presence"
        options={{ '': 'As usual', ...MODES }}
        value={block.mode ?? ''}
        onChange={(mode) => edit({ mode: mode || undefined })}
      />
      <Field label="Title" value={block.title ?? ''} onChange={(title) => edit({ title: title || undefined })} />
    </>
  );
}

interface RowsProps<B> extends Bound<(B | Block)[]> {
  /** Gives more fields for a block. */
  more?(block: B | Block, replace: (block: B) => void): ReactNode;
}

/** Edits the blocks of a day or of a routine. */
export function BlockRows<B extends Block>({ value: blocks, onChange, more }: RowsProps<B>): ReactNode {
  const rows = blocks.map((block, index) => ({ block, index }));
  return (
    <>
      {rows.map(({ block, index }) => (
        <fieldset key={index} className="block-fields" aria-label={`Row ${index + 1}`}>
          <BlockFields block={block} edit={(change) => onChange(blocks.with(index, { ...block, ...change }))} />
          <button
            type="button"
            className="quiet"
            aria-label="Remove row"
            onClick={({ detail }) => detail > 1 || onChange(blocks.toSpliced(index, 1))}
          >
            <Icon name="close" />
          </button>
          {more?.(block, (changed) => onChange(blocks.with(index, changed)))}
        </fieldset>
      ))}
      <div className="line">
        <button type="button" onClick={() => onChange([...blocks, NEW_BLOCK])}>
          <Icon name="plus" /> Add block
        </button>
        <small className="grow">
          An end before the start is on the next day. Where blocks overlap, the later to start holds, and then the
          shorter.
        </small>
      </div>
    </>
  );
}
