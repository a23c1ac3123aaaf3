// Converts between a trigger and the fields of its form.
import type { Request } from '@kith/client/types';
import type { ShownTrigger } from '@kith/contracts';
import { instantOf, localOf } from '../ui/dates.ts';
import { linesIn } from '../ui/fields.tsx';

export const TIMES = { cron: 'On a schedule', at: 'Once', silence: 'After a silence' };
export const DEEDS = {
  instruction: 'Write a message',
  text: 'Say an exact text',
  story: 'Start a story',
  digest: 'Make a digest',
};
export const CONSENTS = { none: 'Nobody', user: 'The user', guardian: 'A guardian' };
export const IF_BUSY = { wait: 'Wait', drop: 'Skip it' };

type Texts = 'cron' | 'at' | 'hours' | 'timezone' | 'instruction' | 'text' | 'story' | 'focus' | 'emails';

export type Fields = Record<Texts | 'speaker' | 'lateMinutes' | 'note', string> & {
  time: keyof typeof TIMES;
  deed: keyof typeof DEEDS;
  consent: keyof typeof CONSENTS;
  ifBusy: keyof typeof IF_BUSY;
};

type Body = NonNullable<Request<'patch', '/v1/triggers/{id}'>['body']>;

export const BLANK: Fields = {
  time: 'cron',
  cron: '0 18 * * *',
  at: '',
  hours: '72',
  timezone: 'user',
  deed: 'instruction',
  instruction: '',
  text: '',
  story: '',
  focus: '',
  emails: '',
  speaker: '',
  ifBusy: 'wait',
  lateMinutes: '60',
  consent: 'none',
  note: '',
};

export function fieldsOf(trigger: ShownTrigger): Fields {
  const { cron, at, afterSilenceSeconds: seconds, digest, consent } = trigger;
  return {
    time: cron ? 'cron' : at ? 'at' : 'silence',
    cron: cron ?? BLANK.cron,
    at: localOf(at),
    hours: seconds === null ? BLANK.hours : String(seconds / 3600),
    timezone: trigger.timezone,
    deed: (['text', 'story', 'digest'] as const).find((deed) => trigger[deed] !== null) ?? 'instruction',
    instruction: trigger.instruction ?? '',
    text: trigger.text ?? '',
    story: trigger.story ?? '',
    focus: digest?.instruction ?? '',
    emails: digest?.emails?.join('\n') ?? '',
    speaker: trigger.speaker ?? '',
    ifBusy: trigger.ifBusy,
    lateMinutes: String(trigger.maxLateSeconds / 60),
    consent: consent?.by ?? 'none',
    note: consent?.note ?? '',
  };
}

function timeOf({ time, cron, at, hours, timezone }: Fields): Body {
  if (time === 'cron') return { cron: cron.trim(), timezone: timezone.trim() };
  return time === 'at' ? { at: instantOf(at) ?? '' } : { afterSilenceSeconds: Math.round(Number(hours) * 3600) };
}

function deedOf(fields: Fields): Body {
  if (fields.deed !== 'digest') return { [fields.deed]: fields[fields.deed] };
  const emails = linesIn(fields.emails);
  return { digest: { instruction: fields.focus.trim() || undefined, emails: emails.length > 0 ? emails : undefined } };
}

export function bodyOf(fields: Fields): Body {
  const { speaker, ifBusy, lateMinutes, consent, note } = fields;
  return {
    ...timeOf(fields),
    ...deedOf(fields),
    speaker: speaker.trim() || null,
    ifBusy,
    maxLateSeconds: Math.round(Number(lateMinutes) * 60),
    consent: consent === 'none' ? null : { by: consent, note: note.trim() || undefined },
  };
}

/** Gives only what differs, since a time that is sent again starts anew, and a consent is dated anew. */
export function changeBetween(before: Fields, after: Fields): Body {
  const old: Record<string, unknown> = bodyOf(before);
  const differing = Object.entries(bodyOf(after)).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(old[name]),
  );
  return Object.fromEntries(differing);
}
