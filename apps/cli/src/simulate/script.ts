import { filledText, Id, KithError, LIMITS, parseRequest } from '@kith/contracts';
import { parseDocument } from '@kith/core';
import { z } from 'zod';
import { fromFile } from '../files.ts';
import { ScriptedTrigger } from './trigger.ts';

export const Line = z.strictObject({
  day: z.coerce.number('Must be a number').int().min(1),
  time: z
    .string()
    .regex(/^([01]?\d|2[0-3]):[0-5]\d$/, 'Must be a local time such as 07:30')
    .transform((time) => time.padStart(5, '0')),
  text: filledText(LIMITS.text),
  userId: Id.default('you'),
});
export type Line = z.output<typeof Line>;

/** An entry is a user's message, or else makes a trigger on that user's conversation. */
const Entry = Line.partial({ text: true })
  .extend({ trigger: ScriptedTrigger.optional() })
  .refine(({ text, trigger }) => (text === undefined) !== (trigger === undefined), 'Give either `text` or `trigger`');

const Script = z.array(Entry, 'Must be a list of messages, each with `day`, `time` and `text`');

/** The default script shows a busy reply, a burst, sleep and memory, and then leaves room for openers. */
const USUAL = [
  { day: 1, time: '10:15', text: 'Hi! What are you doing?' },
  { day: 1, time: '20:05', text: 'I moved to Porto last month.' },
  { day: 1, time: '20:05', text: 'My job interview is tomorrow.' },
  { day: 2, time: '02:30', text: "Can't sleep. Any plans for later?" },
  { day: 4, time: '19:10', text: 'Do you remember where I moved?' },
];

export function loadScript(path: string | undefined): z.output<typeof Script> {
  if (path === undefined) return Script.parse(USUAL);
  const refuse = (why: string): KithError => new KithError('invalid_request', `Cannot read the script: ${why}.`);
  return fromFile(path, (bytes) => parseRequest(Script, parseDocument(bytes, refuse, { schema: 'failsafe' })));
}
