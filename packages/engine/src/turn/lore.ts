import { firedAmong, fitLore, type Scan, scanOf } from '@kith/core';
import type { Fact, Hit } from '@kith/memory';
import { estimateTokens } from '@kith/models';
import type * as store from '@kith/store';
import type { Note } from '../conversation/trace.ts';

/** Fired lore takes up to this share of a prompt. */
const LORE_SHARE = 1 / 4;

/** Keys are looked for in this many of the latest messages at most. */
const MOST_LINES = 24;

/** A trace names this many of the entries that had no room. */
const MOST_NAMED = 20;

/** Prepares the latest messages, oldest first and with their attachments' descriptions, for keys to be looked for in them. */
export const scanOfLines = (lines: store.HistoryLine[]): Scan =>
  scanOf(
    lines
      .slice(-MOST_LINES)
      .flatMap(({ text, attachments }) => [...attachments.flatMap(({ description }) => description ?? []), text]),
  );

/**
 * Picks the entries that fire and fit in a prompt of `budget` tokens: the pinned ones first, then those whose key came up
 * last. A note tells of any that were cut, left out or not tested.
 */
export async function selectLore(
  { lore, hasMoreLore }: { lore: Fact[]; hasMoreLore: boolean },
  scan: Scan,
  budget: number,
  notes: Note[],
): Promise<(Hit & { key: string })[]> {
  const pinnedFirst = <Entry extends Fact>(entries: Entry[]): Entry[] =>
    entries.toSorted((a, b) => Number(b.pinned) - Number(a.pinned));
  const { fired, untested } = await firedAmong(pinnedFirst(lore), scan);
  const tokens = Math.floor(LORE_SHARE * budget);
  const { kept, cut, leftOut } = fitLore(pinnedFirst(fired), tokens, (text) => estimateTokens(text) + 1);
  if (cut || leftOut.length > 0 || untested > 0 || hasMoreLore) {
    const named = ({ id, key }: (typeof fired)[number]): object => ({ id, key });
    const data = {
      tokens,
      cut: cut ? named(cut) : null,
      leftOut: leftOut.length,
      firstLeftOut: leftOut.slice(0, MOST_NAMED).map(named),
      untested,
      tooManyCandidates: hasMoreLore,
    };
    notes.push({ name: 'turn.lore.trimmed', data });
  }
  return kept.map((fact) => ({ ...fact, kind: 'fact', score: 0 }));
}
