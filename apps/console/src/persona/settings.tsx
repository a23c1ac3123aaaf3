import type { Persona, PersonaChange } from '@kith/contracts';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { kith } from '../api/gateway.ts';
import { useRead } from '../api/reading.ts';
import { PersonaCollections } from '../knowledge/persona-collections.tsx';
import { ConfirmButton } from '../ui/buttons.tsx';
import { useDraft } from '../ui/draft.ts';
import { Check, Choice, Field, numberIn } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Card } from '../ui/layout.tsx';
import { counted } from '../ui/wording.ts';
import { changePersona } from './change.ts';
import { PACES, TimeZoneField } from './fields.tsx';
import { Files } from './files.tsx';
import { InRoomsSettings } from './in-rooms.tsx';
import { Gallery, MediaSettings } from './media.tsx';
import { ModelSettings } from './model-settings.tsx';
import { labelOf } from './names.tsx';

const MEMORY: Record<Persona['memory'], string> = {
  auto: 'Learns from chats',
  explicit: 'Only what you add',
  off: 'Off',
};
const DISCLOSURE: Record<Persona['disclosure'], string> = { message: 'Kith, in a message', host: 'Your own interface' };

type Fields = Pick<Persona, 'displayName' | 'timezone' | 'locale' | 'pace' | 'memory' | 'disclosure' | 'openers'> &
  Record<'country' | 'dailyCostLimit' | 'dailyTokenLimit', string>;

function fieldsOf(persona: Persona): Fields {
  const { displayName, timezone, locale, pace, memory, disclosure, openers, country, budget } = persona;
  const limits = { dailyCostLimit: String(budget?.cost ?? ''), dailyTokenLimit: String(budget?.tokens ?? '') };
  return { displayName, timezone, locale, pace, memory, disclosure, openers, country: country ?? '', ...limits };
}

function changeOf(
  latest: Fields,
  { country, dailyCostLimit, dailyTokenLimit, ...plain }: Partial<Fields>,
): PersonaChange {
  const change: PersonaChange = plain;
  if (country !== undefined) change.country = country.trim() || null;
  if (dailyCostLimit !== undefined || dailyTokenLimit !== undefined) {
    const cost = numberIn(dailyCostLimit ?? latest.dailyCostLimit);
    const tokens = numberIn(dailyTokenLimit ?? latest.dailyTokenLimit);
    change.budget = cost === undefined && tokens === undefined ? null : { cost, tokens };
  }
  return change;
}

function GeneralSettings({ persona }: { persona: Persona }): ReactNode {
  const { id } = persona;
  const draft = useDraft(['settings', id, persona.createdAt], fieldsOf(persona));
  const { bind } = draft;

  async function save(): Promise<void> {
    await changePersona(id, (latest) => changeOf(fieldsOf(latest), draft.changesTo(fieldsOf(latest))));
  }

  const limit = { type: 'number', min: 0, placeholder: 'As configured' };
  return (
    <Card title="Settings">
      <Form submit="Save" needs="changePersona" draft={draft} done="Saved" onSubmit={save}>
        <Field
          label="Name"
          hint="The seed and the biography keep an old name until you edit them."
          required
          {...bind('displayName')}
        />
        <div className="columns">
          <TimeZoneField required {...bind('timezone')} />
          <Field label="Language" required {...bind('locale')} />
          <Field label="Country" placeholder="PT" {...bind('country')} />
          <Choice label="Pace" options={PACES} {...bind('pace')} />
          <Choice label="Memory" options={MEMORY} {...bind('memory')} />
          <Choice label="Who says that it is an AI" options={DISCLOSURE} {...bind('disclosure')} />
          <Field label="Daily cost limit" {...limit} step="any" {...bind('dailyCostLimit')} />
          <Field label="Daily token limit" {...limit} {...bind('dailyTokenLimit')} />
        </div>
        <Check label="Writes first, to users who have written before" {...bind('openers')} />
      </Form>
    </Card>
  );
}

function DeletedWith({ persona }: { persona: Persona }): ReactNode {
  const { data: page } = useRead('/v1/conversations', { query: { personaId: persona.id } });
  const conversations = page
    ? `${page.nextCursor ? 'more than ' : ''}${counted(page.data.length, 'conversation')}`
    : 'its conversations';
  return `${labelOf(persona)} is deleted with ${conversations}, and with all its memories, plans and actions. It leaves its rooms, and one that it was alone in is deleted. Replies that wait are never sent. This cannot be undone.`;
}

export function Settings({ persona }: { persona: Persona }): ReactNode {
  const { id, displayName } = persona;
  const navigate = useNavigate();
  async function remove(): Promise<void> {
    await kith().request('delete', '/v1/personas/{id}', { id });
    await navigate('/personas');
  }
  return (
    <>
      <GeneralSettings persona={persona} />
      <PersonaCollections persona={persona} />
      <InRoomsSettings persona={persona} />
      <MediaSettings persona={persona} />
      <Gallery persona={persona} />
      <ModelSettings persona={persona} />
      <Files persona={persona} />
      <div className="line">
        <ConfirmButton
          label="Delete persona"
          needs="deletePersona"
          className="risky"
          question={`Delete ${displayName}?`}
          act={remove}
        >
          <DeletedWith persona={persona} />
        </ConfirmButton>
      </div>
    </>
  );
}
