import { addDays, localTime, minutesOf, timeOf } from '@kith/core';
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
const WANTS_A_HUMAN = /\b(talk|speak|chat) (to|with) (a|an|some) ?(real )?(human|person|operator|agent|one real)\b/i;
const COMMAND = /^\s*\/([\w-]+)\s*([\s\S]*)/;
const YES = /^\W*(y|yes|yeah|yep|sure|ok|okay|go ahead|do it)( please)?\W*$/i;
const NO = /^\W*(n|no|nope|don'?t|cancel|never mind)( thanks)?\W*$/i;

/**
 * Returns the next time that the user's clock shows the matched hour. Without am or pm, "six" is whichever six comes
 * first.
 */
function nextAt([, hour = '', minute = '0', half]: RegExpExecArray, { now, user }: Scene): string {
  const named = Number(hour) || HOURS.indexOf(hour.toLowerCase()) + 1;
  const halves = half ? [Number(/p/i.test(half))] : [0, 1];
  const hours = named === 0 || named > 12 ? [named] : halves.map((each) => (named % 12) + 12 * each);
  const times = hours.map((each) => 60 * each + Number(minute));
  const { date, time } = localTime(now, user.timezone);
  const today = times.find((each) => each > minutesOf(time));
  return today === undefined ? `${addDays(date, 1)} ${timeOf(times[0] ?? 0)}` : `${date} ${timeOf(today)}`;
}

function reminder(scene: Scene, text: string): object | undefined {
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
