import type { ModelChoice, ModelChoices, Persona, Purpose } from '@kith/contracts';
import type { ReactNode } from 'react';
import { useFleet } from '../api/reading.ts';
import { useDraft } from '../ui/draft.ts';
import { Field } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { PURPOSES } from '../ui/wording.ts';
import { changePersona } from './change.ts';

const NAMES = Object.keys(PURPOSES) as Purpose[];

export const chainText = (choice: ModelChoice | undefined): string => [choice ?? []].flat().join(', ');

/** Reads a model and its fallbacks, which commas part. */
export function chainIn(text: string): ModelChoice | undefined {
  const chain = text.split(',').flatMap((name) => name.trim() || []);
  return chain.length > 1 ? chain : chain[0];
}

const fieldsOf = ({ models }: Persona): Record<string, string> =>
  Object.fromEntries(NAMES.map((purpose) => [purpose, chainText(models[purpose])]));

const choicesIn = (fields: Record<string, string>): ModelChoices =>
  Object.fromEntries(Object.entries(fields).map(([purpose, text]) => [purpose, chainIn(text)]));

export function ModelSettings({ persona }: { persona: Persona }): ReactNode {
  const draft = useDraft(['models', persona.id, persona.createdAt], fieldsOf(persona));
  const configured = useFleet()?.models;
  const known = [...new Set([...Object.values(configured ?? {}).flat(), 'offline', 'off'])];
  const save = (): Promise<void> =>
    changePersona(persona.id, (latest) => ({
      models: choicesIn(draft.appliedTo(fieldsOf(latest))),
    }));
  return (
    <Card title="Models">
      <Form submit="Save models" needs="changePersona" draft={draft} done="Saved" onSubmit={save}>
        <p className="muted">An empty field uses the configured model. Add fallbacks after a comma.</p>
        <div className="columns">
          {NAMES.map((purpose) => (
            <Field
              key={purpose}
              label={PURPOSES[purpose]}
              suggestions={known}
              placeholder={configured ? configured[purpose]?.join(', ') || 'off' : 'As configured'}
              {...draft.bind(purpose)}
            />
          ))}
        </div>
      </Form>
    </Card>
  );
}
