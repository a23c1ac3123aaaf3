// A card has one nickname, and SillyTavern adds a talkativeness on the same scale as Kith's.
import { type InRooms, LIMITS, USUAL_TALKATIVENESS } from '@kith/contracts';
import type { Draft } from './draft.ts';
import { lengthOf } from './fitting.ts';

function nicknamesOf({ name, nickname }: Draft, warnings: string[]): InRooms {
  if (!nickname || nickname === name) return {};
  if (lengthOf(nickname) <= LIMITS.phrase) return { nicknames: [nickname] };
  warnings.push(
    `The nickname has more than ${LIMITS.phrase} characters, so the persona does not answer to it in rooms.`,
  );
  return {};
}

/** SillyTavern writes the usual value into every card, so that one counts as not set. */
function talkativenessOf(draft: Draft, warnings: string[]): InRooms {
  const talkativeness = Number(draft.talkativeness || USUAL_TALKATIVENESS);
  if (talkativeness === USUAL_TALKATIVENESS) return {};
  if (talkativeness >= 0 && talkativeness <= 1) return { talkativeness };
  warnings.push(`The talkativeness is no number from 0 to 1, so it is ${USUAL_TALKATIVENESS}.`);
  return {};
}

export const inRoomsOf = (draft: Draft, warnings: string[]): InRooms => ({
  ...nicknamesOf(draft, warnings),
  ...talkativenessOf(draft, warnings),
});

/**
 * Names the fields for rooms that another app has changed in a card that Kith wrote. One that is missing is no change,
 * since an app drops the fields that it does not know.
 */
export function editsForRooms(card: Draft, written: Draft): ('nickname' | 'talkativeness')[] {
  const before = Number(written.talkativeness || USUAL_TALKATIVENESS);
  return [
    ...(card.nickname && card.nickname !== written.nickname ? (['nickname'] as const) : []),
    ...(card.talkativeness && Number(card.talkativeness) !== before ? (['talkativeness'] as const) : []),
  ];
}

/** Gives the settings with a card's edits. Its nickname takes the place of the first one, which was written there. */
export function withEditsForRooms(before: InRooms, edited: InRooms, edits: string[]): InRooms {
  const [, ...others] = before.nicknames ?? [];
  return {
    ...before,
    ...(edited.nicknames && { nicknames: [...new Set([...edited.nicknames, ...others])] }),
    ...(edits.includes('talkativeness') && { talkativeness: edited.talkativeness }),
  };
}
