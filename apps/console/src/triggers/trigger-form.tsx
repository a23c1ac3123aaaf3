import type { ShownTrigger } from '@kith/contracts';
import type { ReactNode } from 'react';
import { kith, reader } from '../api/gateway.ts';
import { type Draft, useDraft } from '../ui/draft.ts';
import { Choice, Field, LongField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { BLANK, bodyOf, CONSENTS, changeBetween, DEEDS, type Fields, fieldsOf, IF_BUSY, TIMES } from './fields.ts';

/** What a trigger is on. At most one of these is set. */
export type Target = Partial<Record<'personaId' | 'conversationId' | 'roomId', string>>;

const TARGETS = { personaId: 'Every conversation of a persona', conversationId: 'One conversation', roomId: 'A room' };
const ZONES = ['user', 'persona', ...Intl.supportedValuesOf('timeZone')];

type Part = { draft: Pick<Draft<Fields>, 'bind' | 'values'> };

function TimeFields({ draft: { bind, values } }: Part): ReactNode {
  return (
    <>
      <Choice label="When" options={TIMES} {...bind('time')} />
      {values.time === 'cron' && (
        <>
          <Field
            label="Cron"
            required
            hint="Minute, hour, day, month, weekday. 30 8 * * 1 is 08:30 on Mondays."
            {...bind('cron')}
          />
          <Field
            label="Time zone"
            required
            suggestions={ZONES}
            hint="user, persona, or a name such as Europe/Lisbon."
            {...bind('timezone')}
          />
        </>
      )}
      {values.time === 'at' && <Field label="At, in your time" type="datetime-local" required {...bind('at')} />}
      {values.time === 'silence' && (
        <Field label="Hours of silence" type="number" min={0} step="any" required {...bind('hours')} />
      )}
    </>
  );
}

function DeedFields({ draft: { bind, values } }: Part): ReactNode {
  return (
    <>
      <Choice label="What it does" options={DEEDS} {...bind('deed')} />
      {values.deed === 'instruction' && <LongField label="Instruction" rows={2} required {...bind('instruction')} />}
      {values.deed === 'text' && <LongField label="Exact text" rows={2} required {...bind('text')} />}
      {values.deed === 'story' && <Field label="Story id" required {...bind('story')} />}
      {values.deed === 'digest' && (
        <>
          <LongField label="What to dwell on" rows={2} {...bind('focus')} />
          <LongField
            label="Mail it to"
            rows={2}
            hint="One address a line. This needs an SMTP server."
            {...bind('emails')}
          />
        </>
      )}
    </>
  );
}

function TriggerFields({ draft, inRoom }: Part & { inRoom: boolean }): ReactNode {
  const { bind, values } = draft;
  return (
    <>
      <TimeFields draft={draft} />
      <DeedFields draft={draft} />
      {inRoom && (
        <Field label="Speaker" hint="A persona's id. Leave it empty for the room's host." {...bind('speaker')} />
      )}
      <Choice label="If the chat is busy or paused" options={IF_BUSY} {...bind('ifBusy')} />
      <Field
        label="Skip if this many minutes late"
        type="number"
        min={1}
        step="any"
        required
        {...bind('lateMinutes')}
      />
      <Choice
        label="Asked for by"
        options={CONSENTS}
        hint="With this record, it also reaches minors and users who have turned openers off."
        {...bind('consent')}
      />
      {values.consent !== 'none' && <Field label="How they asked" placeholder="Enrolment form" {...bind('note')} />}
    </>
  );
}

/** Makes a trigger on `target`. If that is empty, the form asks for one. */
export function NewTrigger({ target, onDone }: { target: Target; onDone(): void }): ReactNode {
  const blank = { ...BLANK, targetKind: 'personaId' as keyof Target, targetId: '' };
  const draft = useDraft(['new trigger', JSON.stringify(target)], blank);
  const { values, bind } = draft;
  const asks = Object.keys(target).length === 0;
  const on: Target = asks ? { [values.targetKind]: values.targetId.trim() } : target;
  const inRoom = on.roomId !== undefined;
  function create(): Promise<unknown> {
    const { speaker, ...settings } = bodyOf(values);
    return kith().request('post', '/v1/triggers', { body: { ...on, ...settings, ...(inRoom && { speaker }) } });
  }
  return (
    <Form submit="Save trigger" needs="createTrigger" draft={draft} onSubmit={create} onDone={onDone}>
      {asks && <Choice label="For" options={TARGETS} {...bind('targetKind')} />}
      {asks && <Field label="Its id" required {...bind('targetId')} />}
      <TriggerFields draft={draft} inRoom={inRoom} />
    </Form>
  );
}

export function TriggerEditor({ trigger, onDone }: { trigger: ShownTrigger; onDone(): void }): ReactNode {
  const { id } = trigger;
  const draft = useDraft(['trigger', id], fieldsOf(trigger));
  async function save(): Promise<void> {
    const latest = fieldsOf(await reader().request('get', '/v1/triggers/{id}', { id }));
    await kith().request('patch', '/v1/triggers/{id}', { id, body: changeBetween(latest, draft.appliedTo(latest)) });
  }
  return (
    <Form submit="Save trigger" needs="changeTrigger" draft={draft} onSubmit={save} onDone={onDone}>
      <TriggerFields draft={draft} inRoom={trigger.roomId !== null} />
    </Form>
  );
}
