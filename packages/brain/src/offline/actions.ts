import { addDays, localTime, minutesOf, timeOf } from '@kith/core';
import { REMINDER_DAYS } from '../built-ins.ts';
import { clipped } from '../quoting.ts';
import type { Scene } from '../scene.ts';

interface ActionRequest {
  name: string;
  arguments: unknown;
}

const HOURS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');
const REMINDS = /\b(remind|text|message|ping) me\b/i;
const IN = /\bin (\d+) ?(m|h)/i;
const AT = new RegExp(String.raw`\bat (\d{1,2}|${HOURS.join('|')})(?::([0-5]\d))? ?(am|pm)?\b`, 'i');
const EVERY = new RegExp(
  String.raw`\b(?:every|each) (day|morning|evening|weekday|month|${REMINDER_DAYS.join('|')})\b`,
  'i',
);
const DAY_OF_MONTH = /\b(\d{1,2})(?:st|nd|rd|th)\b/i;
const STOPS_REMINDER = /\b(stop reminding me|cancel (the|my|that) reminder)\b/i;
const WANTS_A_HUMAN = /\b(talk|speak|chat) (to|with) (a|an|some) ?(real )?(human|person|operator|agent|one real)\b/i;
const COMMAND = /^\s*\/([\w-]+)\s*([\s\S]*)/;
const YES = /^\W*(y|yes|yeah|yep|sure|ok|okay|go ahead|do it)( please)?\W*$/i;
const NO = /^\W*(n|no|nope|don'?t|cancel|never mind)( thanks)?\W*$/i;

const numberOf = (hour: string): number => Number(hour) || HOURS.indexOf(hour.toLowerCase()) + 1;

/**
 * Returns the next time that the user's clock shows the matched hour. Without am or pm, "six" is whichever six comes
 * first.
 */
function nextAt([, hour = '', minute = '0', half]: RegExpExecArray, { now, user }: Scene): string {
  const named = numberOf(hour);
  const halves = half ? [Number(/p/i.test(half))] : [0, 1];
  const hours = named === 0 || named > 12 ? [named] : halves.map((each) => (named % 12) + 12 * each);
  const times = hours.map((each) => 60 * each + Number(minute));
  const { date, time } = localTime(now, user.timezone);
  const today = times.find((each) => each > minutesOf(time));
  return today === undefined ? `${addDays(date, 1)} ${timeOf(times[0] ?? 0)}` : `${date} ${timeOf(today)}`;
}

/** Reads the hour of a repeating reminder. Without am or pm it is taken as written, unless the evening is named. */
function hourIn(text: string): string {
  const isEvening = /\bevening\b/i.test(text);
  const [, hour = isEvening ? '7' : '9', minute = '0', half = isEvening ? 'pm' : ''] = AT.exec(text) ?? [];
  const named = numberOf(hour);
  return timeOf(60 * (half ? (named % 12) + 12 * Number(/p/i.test(half)) : named) + Number(minute));
}

function repeating(period: string, text: string, { now, user }: Scene): object {
  if (period === 'weekday') return { repeat: 'weekdays' };
  if (period === 'month')
    return {
      repeat: 'monthly',
      dayOfMonth: Number(DAY_OF_MONTH.exec(text)?.[1] ?? localTime(now, user.timezone).date.slice(8)),
    };
  if (!REMINDER_DAYS.includes(period)) return { repeat: 'daily' };
  return { repeat: 'weekly', days: REMINDER_DAYS.filter((day) => text.toLowerCase().includes(day)) };
}

function reminder(scene: Scene, text: string): object | undefined {
  const period = EVERY.exec(text)?.[1]?.toLowerCase();
  if (period) return { ...repeating(period, text, scene), time: hourIn(text) };
  const [after, at] = [IN.exec(text), AT.exec(text)];
  if (after) return { inMinutes: Number(after[1]) * (/h/i.test(after[2] ?? '') ? 60 : 1) };
  return at ? { at: nextAt(at, scene) } : undefined;
}

function* requestsIn(scene: Scene, text: string): Generator<ActionRequest> {
  const [, name, written] = COMMAND.exec(text) ?? [];
  if (name) yield { name, arguments: written };
  const waiting = scene.calls.findLast(({ status, approval }) => status === 'waiting' && approval === 'user');
  if (waiting && (YES.test(text) || NO.test(text)))
    yield { name: 'confirm_call', arguments: { id: waiting.id, approve: YES.test(text) } };
  const set = scene.calls.findLast((call) => call.name === 'set_reminder' && call.result?.startsWith('Set '));
  if (set && STOPS_REMINDER.test(text)) yield { name: 'cancel_reminder', arguments: { id: set.id } };
  const when = REMINDS.test(text) && reminder(scene, text);
  if (when) yield { name: 'set_reminder', arguments: { about: clipped(text, 400), ...when } };
  if (WANTS_A_HUMAN.test(text)) yield { name: 'hand_off', arguments: {} };
}

/** Picks at most one action a turn, by English patterns. `/name {"a": 1}` calls any action with those arguments. */
export function offlineAction(scene: Scene): ActionRequest | undefined {
  // In a room, another persona's line asks for no action.
  const text = scene.pending.findLast(({ author }) => author !== 'persona')?.text;
  if (!text || scene.acts > 0) return undefined;
  return [...requestsIn(scene, text)].find((request) => scene.actions.some(({ name }) => name === request.name));
}
