import type { Scene } from '../scene.ts';

const THANKS =
  /^(?:(?:ok(?:ay)?|oh|aw+|great) )?(?:thanks|thank (?:you|u)|thx|ty|cheers)(?: (?:so much|very much|a lot|again))?$/i;

/** Tells whether a text thanks the persona, maybe by its name, and says nothing else. */
function isThanks(text: string, { displayName }: Scene['persona']): boolean {
  if (text.length > 100 || text.includes('?')) return false;
  const name = displayName.toLowerCase().split(' ');
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return THANKS.test(words.filter((word) => !name.includes(word)).join(' '));
}

/** Hearts a thank-you. If there is nothing else to answer or to report, the heart is the whole answer. */
export function offlineReaction(scene: Scene): { reaction: string; messages?: string[] } | undefined {
  const { mayReact, pending, persona, toReport, acts, opening } = scene;
  const thanks = pending.map(({ text, attachments }) => attachments.length === 0 && isThanks(text, persona));
  if (!mayReact || !thanks.at(-1)) return undefined;
  const isAll = thanks.every(Boolean) && !scene.skimmed && toReport.length === 0 && acts === 0 && !opening;
  return { reaction: '❤️', ...(isAll && { messages: [] }) };
}
