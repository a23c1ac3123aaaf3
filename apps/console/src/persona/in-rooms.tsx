import type { InRooms, Persona } from '@kith/contracts';
import type { ReactNode } from 'react';
import { useDraft } from '../ui/draft.ts';
import { Field, LongField, linesIn, numberIn } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { changePersona } from './change.ts';

type Fields = Record<keyof InRooms, string>;

const fieldsOf = ({ inRooms: { nicknames = [], keywords = [], talkativeness } }: Persona): Fields => ({
  nicknames: nicknames.join('\n'),
  keywords: keywords.join('\n'),
  talkativeness: String(talkativeness ?? ''),
});

const listIn = (text: string): string[] | undefined => (text.trim() ? linesIn(text) : undefined);

const settingsOf = ({ nicknames, keywords, talkativeness }: Fields): InRooms => ({
  nicknames: listIn(nicknames),
  keywords: listIn(keywords),
  talkativeness: numberIn(talkativeness),
});

/** Sets when a persona speaks in a room. */
export function InRoomsSettings({ persona }: { persona: Persona }): ReactNode {
  const draft = useDraft(['in rooms', persona.id, persona.createdAt], fieldsOf(persona));
  const save = (): Promise<void> =>
    changePersona(persona.id, (latest) => ({ inRooms: settingsOf(draft.appliedTo(fieldsOf(latest))) }));
  return (
    <Card title="In rooms">
      <Form submit="Save for rooms" needs="changePersona" draft={draft} done="Saved" onSubmit={save}>
        <div className="columns">
          <LongField
            label="Nicknames"
            rows={3}
            hint="One a line. It answers to these too."
            {...draft.bind('nicknames')}
          />
          <LongField
            label="Keywords"
            rows={3}
            hint="One a line. It may take up a line for nobody that has one."
            {...draft.bind('keywords')}
          />
          <Field
            label="Talkativeness"
            type="number"
            min={0}
            max={1}
            step="any"
            placeholder="0.5"
            hint="From 0 to 1: how readily it takes up a line for nobody."
            {...draft.bind('talkativeness')}
          />
        </div>
      </Form>
    </Card>
  );
}
