import type { Mode, Override, Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith, reader } from '../api/gateway.ts';
import { usePages } from '../api/reading.ts';
import { ConfirmButton } from '../ui/buttons.tsx';
import { instantOf } from '../ui/dates.ts';
import { useDraft } from '../ui/draft.ts';
import { Choice, Field } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { byId, Paged, Row } from '../ui/lists.tsx';
import { joined, MODES, moment } from '../ui/wording.ts';

const PATH = '/v1/personas/{id}/availability/overrides';

function OverrideRow({ id, override }: { id: string; override: Override }): ReactNode {
  const { id: overrideId, mode, reason, source, from, until } = override;
  const name = joined(MODES[mode], reason);
  const time = `From ${from ? moment(from) : 'now'} until ${until ? moment(until) : 'removed'}, your time`;
  return (
    <Row title={name} note={joined(time, source === 'tool' && 'Set by the persona')}>
      <ConfirmButton
        label="Remove"
        needs="deletePersonaOverride"
        className="risky"
        question={`Remove “${name}”?`}
        act={() => kith().request('delete', `${PATH}/{overrideId}`, { id, overrideId })}
      >
        {time}. The other overrides stay, and replies that wait are timed again.
      </ConfirmButton>
    </Row>
  );
}

export function Overrides({ persona: { id } }: { persona: Persona }): ReactNode {
  const overrides = usePages(['overrides', id], (query) => reader().request('get', PATH, { id, query }));
  const draft = useDraft(['override', id], { mode: 'online' as Mode, reason: '', from: '', until: '' });

  function add(): Promise<unknown> {
    const { mode, reason, from, until } = draft.values;
    const body = { mode, reason: reason.trim() || null, from: instantOf(from), until: instantOf(until) };
    return kith().request('post', PATH, { id, body });
  }
  return (
    <Card title="Overrides">
      <p className="muted">An override beats the schedule, for every user. Where two overlap, the upper one holds.</p>
      <Paged from={overrides} keyOf={byId} empty={<p className="muted">There are none.</p>}>
        {(override) => <OverrideRow id={id} override={override} />}
      </Paged>
      <Form submit="Add override" needs="addPersonaOverride" draft={draft} onSubmit={add}>
        <div className="columns">
          <Choice label="Presence" options={MODES} {...draft.bind('mode')} />
          <Field label="Reason" placeholder="At the dentist" {...draft.bind('reason')} />
          <Field label="From" type="datetime-local" hint="Your time. Empty is now." {...draft.bind('from')} />
          <Field label="Until" type="datetime-local" hint="Empty is until removed." {...draft.bind('until')} />
        </div>
      </Form>
    </Card>
  );
}
