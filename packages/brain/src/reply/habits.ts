// A small model forgets the system message's advice on how to text, and writes one long text that ends in a question. It
// does follow a note that stands last.
import { isOwn } from '../lines.ts';
import type { Scene, Voice } from '../scene.ts';

const SHORT_TEXTS = 'One to three separate short texts, as you text a friend: your reaction, then your own thought.';
const NO_QUESTION = 'Only statements.';

/** The persona may ask again after this many replies with no question. People ask in about one turn of three. */
const REPLIES_BETWEEN_QUESTIONS = 2;

/** A message of more characters than this deserves more than a few words. Nine in ten of people's texts are shorter. */
const LONG_MESSAGE = 250;

/** Tells whether the persona texts in short bursts, and its operator has given no instruction that the note could undo. */
export function hasUsualHabits({ prose, bubbles, prompt, rules }: Voice): boolean {
  const isInstructed = rules.length > 0 || Boolean(prompt.manner?.trim() || prompt.postHistory || prompt.note);
  return prose === 'chat' && bubbles === 'sentence' && !isInstructed;
}

function mayAsk(scene: Scene): boolean {
  const { history, room } = scene;
  const since = history.slice(history.findLastIndex((line) => isOwn(line, scene) && /[?？؟]/.test(line.text)) + 1);
  const replies = since.filter((line, at) => {
    const before = since[at - 1];
    return isOwn(line, scene) && before && (room ? !isOwn(before, scene) : before.author === 'user');
  });
  return replies.length >= REPLIES_BETWEEN_QUESTIONS;
}

/** Gives the note for a plain reply. An opener, a crisis and a report on an action have notes of their own. */
export function habitsNote(scene: Scene): string | undefined {
  const { persona, pending, crisis, actions, toReport } = scene;
  if (!hasUsualHabits(persona) || crisis || pending.length === 0 || toReport.length > 0) return undefined;
  if (pending.some(({ text }) => text.length > LONG_MESSAGE)) return undefined;
  // An action may need something that only the user can tell.
  return actions.length > 0 || mayAsk(scene) ? SHORT_TEXTS : `${SHORT_TEXTS} ${NO_QUESTION}`;
}
