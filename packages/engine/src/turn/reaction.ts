// Whether the reaction in a model's answer may go out.
import type { Reply, Scene } from '@kith/brain';
import { toEmoji } from '@kith/contracts';
import type { Findings } from './write.ts';

/** Gives the emoji of an answer's reaction, or undefined if it has none. One that is dropped gives null, and a note. */
export function reactionIn(answer: Reply, scene: Scene, { notes, crisis }: Findings): string | null | undefined {
  const { reaction, action } = answer;
  if (!reaction || action || scene.pending.length === 0) return undefined;
  const emoji = toEmoji(reaction);
  if (emoji && !crisis) return emoji;
  const why = emoji ? 'A crisis is answered in words.' : 'It is not one emoji.';
  notes.push({ name: 'turn.reaction.dropped', data: { reaction, why } });
  return null;
}
