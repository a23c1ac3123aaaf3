import type { Persona, PersonaChange } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { go } from '../shell/route.ts';
import { ConfirmButton } from '../ui/action-button.tsx';
import { Check, Choice, Field, Form, LongField, type Values } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { PACES, TimeZoneField } from './fields.tsx';

const MEMORY: Record<Persona['memory'], string> = {
  auto: 'Learns from chats',
  explicit: 'Only what you add',
  off: 'Off',
};
const DISCLOSURE: Record<Persona['disclosure'], string> = { message: 'Kith, in a message', host: 'Your own interface' };

/** Returns only the settings that differ, since sending a name or a seed prepares the persona again. */
function changeOf(persona: Persona, values: Values): PersonaChange {
  const budget = { cost: values.number('cost'), tokens: values.number('tokens') };
  const wanted = {
    displayName: values.text('displayName'),
    seed: values.text('seed'),
    timezone: values.text('timezone'),
    locale: values.text('locale'),
    country: values.text('country') || null,
    pace: values.choice('pace', PACES),
    memory: values.choice('memory', MEMORY),
    disclosure: values.choice('disclosure', DISCLOSURE),
    openers: values.checked('openers'),
    budget: budget.cost === undefined && budget.tokens === undefined ? null : budget,
  } satisfies PersonaChange;
  const stored: Record<string, unknown> = {
    ...persona,
    displayName: persona.displayName.trim(),
    // A text area turns every line break into LF, so the stored seed is compared in that form.
    seed: persona.seed.replace(/\r\n?/g, '\n').trim(),
  };
  return Object.fromEntries(Object.entries(wanted).filter(([name, value]) => value !== stored[name]));
}

export function Settings({ persona, onChange }: { persona: Persona; onChange(): unknown }): ReactNode {
  const { id, budget } = persona;
  const save = (values: Values): Promise<unknown> =>
    kith()
      .request('patch', '/v1/personas/{id}', { id, body: changeOf(persona, values) })
      .then(onChange);
  const remove = (): Promise<void> =>
    kith()
      .request('delete', '/v1/personas/{id}', { id })
      .then(() => go('personas'));
  return (
    <>
      <Card title="Settings">
        <Form submit="Save" done="Saved" onSubmit={save}>
          <Field label="Name" name="displayName" required defaultValue={persona.displayName} />
          <LongField
            label="Seed"
            name="seed"
            required
            defaultValue={persona.seed}
            hint="A new name or seed has the biography written again."
          />
          <div className="columns">
            <TimeZoneField required defaultValue={persona.timezone} />
            <Field label="Language" name="locale" required defaultValue={persona.locale} />
            <Field label="Country" name="country" placeholder="PT" defaultValue={persona.country ?? ''} />
            <Choice label="Pace" name="pace" options={PACES} defaultValue={persona.pace} />
            <Choice label="Memory" name="memory" options={MEMORY} defaultValue={persona.memory} />
            <Choice
              label="Who says that it is an AI"
              name="disclosure"
              options={DISCLOSURE}
              defaultValue={persona.disclosure}
            />
            <Field
              label="Daily cost limit"
              name="cost"
              type="number"
              min={0}
              step="any"
              placeholder="As configured"
              defaultValue={budget?.cost}
            />
            <Field
              label="Daily token limit"
              name="tokens"
              type="number"
              min={0}
              placeholder="As configured"
              defaultValue={budget?.tokens}
            />
          </div>
          <Check
            label="Writes first, to users who have written before"
            name="openers"
            defaultChecked={persona.openers}
          />
        </Form>
      </Card>
      <div className="line">
        <ConfirmButton label="Delete persona" act={remove}>
          {persona.displayName} is deleted with every conversation and memory. This cannot be undone.
        </ConfirmButton>
      </div>
    </>
  );
}
