import type { Webhook } from '@kith/contracts';
import type { ReactNode } from 'react';
import { PersonaNames } from '../persona/names.tsx';
import { Badge } from '../ui/states.tsx';
import { moment } from '../ui/wording.ts';
import { eventsLine } from './endpoint-fields.tsx';

const DISABLED: Record<NonNullable<Webhook['disabledReason']>, string> = {
  operator: 'Disabled',
  gone: 'Disabled, as it asked',
  failing: 'Disabled after days of failing',
};

export function Health({ webhook: { disabledReason, failingSince } }: { webhook: Webhook }): ReactNode {
  if (disabledReason) return <Badge tone="warn">{DISABLED[disabledReason]}</Badge>;
  if (failingSince) return <Badge tone="bad">Failing since {moment(failingSince)}</Badge>;
  return <Badge tone="good">Active</Badge>;
}

export function Subscription({ webhook: { events, personaIds, batched } }: { webhook: Webhook }): ReactNode {
  return (
    <>
      {eventsLine(events)} · <PersonaNames ids={personaIds} />
      {batched && ' · In batches'}
    </>
  );
}
