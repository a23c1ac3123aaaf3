// Reactions in a reply's prompt: those that were made lately, and the field with which the persona makes one.
import { z } from 'zod';
import { isOwn } from '../lines.ts';
import { clipped } from '../quoting.ts';
import type { Quote, Scene } from '../scene.ts';
import { SILENCE } from './clean/pipeline.ts';
import type { ExtraField } from './extras.ts';

const NO_REACTION = /^(none|null|false|no|)$/i;

/** Keeps whatever a model meant as a reaction, even if it is no emoji, so that its silence is not taken for a choice. */
function asReaction(value: unknown): string | null {
  const text = typeof value === 'string' ? value.trim() : JSON.stringify(value ?? null);
  return NO_REACTION.test(text) ? null : clipped(text, 100);
}

export const REACTION_FIELD: ExtraField = {
  name: 'reaction',
  schema: z.preprocess(asReaction, z.string().nullable()).describe('One emoji, only to react to the newest message.'),
  isOn: ({ mayReact }) => mayReact === true,
  rules: () =>
    `- "reaction" is null unless you put one emoji on the newest message that you answer, as people do now and then. If that says it all, as after a thank-you, give only ${SILENCE} in "reply". A question or bad news needs words.`,
};

/** Gives the section on recent reactions. It stands in the situation, so that the history stays as a provider cached it. */
export function reactionFields(scene: Scene): object | undefined {
  const { reactions = [], room } = scene;
  if (reactions.length === 0) return undefined;
  const nameOf = (who: Omit<Quote, 'text'>): string =>
    isOwn(who, scene) ? 'you' : (who.author !== 'operator' && room?.labels.of(who)) || who.author;
  return {
    recentReactions: reactions.map(({ emoji, by, count, quote }) => ({
      emoji,
      by: by.map(nameOf),
      andOthers: count - by.length || undefined,
      on: { from: nameOf(quote), text: quote.text },
    })),
  };
}
