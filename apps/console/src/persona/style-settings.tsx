import type { Persona, Style } from '@kith/contracts';
import type { ReactNode } from 'react';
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

export function StyleSettings({ persona }: { persona: Persona }): ReactNode {
  const draft = useDraft(['style', persona.id], fieldsOf(persona));
  const save = (): Promise<void> =>
    changePersona(persona.id, (latest) => {
      const changes = draft.changesTo(fieldsOf(latest));
      const { speed, ...style } = { ...fieldsOf(latest), ...changes };
      return draft.isEdited ? { style: { ...style, speed: Number(speed) } } : {};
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
