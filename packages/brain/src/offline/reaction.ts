import type { Scene } from '../scene.ts';
import { offlineReply } from './reply.ts';

const THANKS =
  /^(?:(?:ok(?:ay)?|oh|aw+|great) )?(?:thanks|thank (?:you|u)|thx|ty|cheers)(?: (?:so much|very much|a lot|again))?$/i;

/** Tells whether a text thanks the persona, maybe by its name, and says nothing else. */
function isThanks(text: string, { displayName }: Scene['persona']): boolean {
  if (text.length > 100 || text.includes('?')) return false;
  const name = displayName.toLowerCase().split(' ');
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return THANKS.test(words.filter((word) => !name.includes(word)).join(' '));
}

/** Hearts a thank-you, and answers in words only what else there is to answer or to report. */
export function offlineReaction(scene: Scene): { reaction: string; messages: string[] } | undefined {
  const { mayReact, pending, persona, toReport, acts, opening } = scene;
  if (!mayReact) return undefined;
  const rest = pending.filter(({ text, attachments }) => attachments.length > 0 || !isThanks(text, persona));
  if (rest.at(-1) === pending.at(-1)) return undefined;
  const isAll = rest.length === 0 && toReport.length === 0 && acts === 0 && !opening;
  return { reaction: '❤️', ...(isAll ? { messages: [] } : offlineReply({ ...scene, pending: rest })) };
}
