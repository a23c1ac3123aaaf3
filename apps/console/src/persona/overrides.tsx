import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { usePages } from '../api/use-pages.ts';
import { ActionButton } from '../ui/action-button.tsx';
import { Choice, Field, Form, type Values } from '../ui/form.tsx';
import { Card, Row } from '../ui/layout.tsx';
import { Paged } from '../ui/states.tsx';
import { MODES, moment } from '../ui/wording.ts';

const instantOf = (local: string): string | null => (local ? new Date(local).toISOString() : null);

export function Overrides({ id, onChange }: { id: string; onChange(): unknown }): ReactNode {
  const overrides = usePages(id, (query) =>
    kith().request('get', '/v1/personas/{id}/availability/overrides', { id, query }),
  );
  const changed = (): Promise<unknown> => Promise.all([overrides.reload(), onChange()]);
  const clear = (): Promise<unknown> =>
    kith().request('delete', '/v1/personas/{id}/availability', { id }).then(changed);

  function add(values: Values): Promise<unknown> {
    const body = {
      mode: values.choice('mode', MODES),
      reason: values.text('reason') || null,
      from: instantOf(values.text('from')),
      until: instantOf(values.text('until')),
    };
    return kith().request('put', '/v1/personas/{id}/availability', { id, body }).then(changed);
  }

  return (
    <Card
      title="Overrides"
      action={Boolean(overrides.data?.data.length) && <ActionButton label="Clear all" act={clear} />}
    >
      <Paged from={overrides} empty={<p className="muted">None. An override beats the schedule, for every user.</p>}>
        {({ mode, reason, source, from, until }) => (
          <Row
            key={`${from} ${until} ${mode} ${reason}`}
            title={[MODES[mode], reason].filter(Boolean).join(' · ')}
            note={`${from ? `From ${moment(from)} ` : ''}until ${until ? moment(until) : 'cleared'} · ${source}`}
          />
        )}
      </Paged>
      <Form submit="Add override" clears onSubmit={add}>
        <div className="columns">
          <Choice label="Presence" name="mode" options={MODES} />
          <Field label="Reason" name="reason" placeholder="At the dentist" />
          <Field label="From" name="from" type="datetime-local" hint="Your time. Empty is now." />
          <Field label="Until" name="until" type="datetime-local" hint="Empty is until cleared." />
        </div>
      </Form>
    </Card>
  );
}
