import type { Persona, Style } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith } from '../api/gateway.ts';
import { useDraft } from '../ui/draft.ts';
import { Choice, Field, LongField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { changePersona } from './change.ts';

const BUBBLES: Record<Style['bubbles'], string> = {
  sentence: 'Cut long messages into sentences',
  message: 'Keep each message whole',
};

const fieldsOf = ({ style }: Persona): Omit<Style, 'speed'> & { speed: string } => ({
  ...style,
  speed: String(style.speed),
});

/** Reads the parts of a style that an operator has set. The others follow the seed, and must go on doing so. */
async function givenStyleOf(id: string): Promise<Partial<Style> | undefined> {
  const file = await kith().download('/v1/personas/{id}/export', { id });
  return JSON.parse(await file.text()).style;
}

export function StyleSettings({ persona }: { persona: Persona }): ReactNode {
  const draft = useDraft(['style', persona.id, persona.createdAt], fieldsOf(persona));
  const save = (): Promise<void> =>
    changePersona(persona.id, async (latest) => {
      const { speed, ...edits } = draft.changesTo(fieldsOf(latest));
      return { style: { ...(await givenStyleOf(persona.id)), ...edits, ...(speed && { speed: Number(speed) }) } };
    });
  return (
    <Card title="Texting style">
      <Form submit="Save style" needs="changePersona" draft={draft} done="Saved" onSubmit={save}>
        <LongField label="How it texts" rows={2} {...draft.bind('description')} />
        <div className="columns">
          <Choice label="Bubbles" options={BUBBLES} {...draft.bind('bubbles')} />
          <Field
            label="Speed"
            type="number"
            required
            min={0.25}
            max={4}
            step="any"
            hint="2 answers and types twice as fast as the usual person."
            {...draft.bind('speed')}
          />
        </div>
      </Form>
    </Card>
  );
}
