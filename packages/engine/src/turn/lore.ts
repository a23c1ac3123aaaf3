import { firedAmong, fitLore, type Scan, scanOf } from '@kith/core';
import type { Fact, Hit } from '@kith/memory';
import { estimateTokens } from '@kith/models';
import type * as store from '@kith/store';
import type { Note } from '../conversation/trace.ts';
import type { Consulted, LorePassage } from '../knowledge/recall.ts';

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

type Entry = ((Hit & { kind: 'fact' }) | LorePassage) & { key?: string };

/**
 * Picks the entries that fire and fit in a prompt of `budget` tokens: the constant and pinned ones first, then those whose key
 * came up last. A note tells of any that were cut, left out or not tested.
 */
export async function selectLore(
  ofFacts: { lore: Fact[]; hasMoreLore: boolean },
  ofCollections: Consulted,
  scan: Scan,
  budget: number,
  notes: Note[],
): Promise<Entry[]> {
  // A score above zero marks a memory as one that matched the messages.
  const lore = [...ofFacts.lore.map((fact): Entry => ({ ...fact, kind: 'fact', score: 1 })), ...ofCollections.keyed];
  const hasMoreLore = ofFacts.hasMoreLore || ofCollections.hasMoreLore;
  const pinnedFirst = (entries: Entry[]): Entry[] => entries.toSorted((a, b) => Number(b.pinned) - Number(a.pinned));
  const { fired, untested } = await firedAmong(pinnedFirst(lore), scan);
  const tokens = Math.floor(LORE_SHARE * budget);
  const { kept, cut, leftOut } = fitLore<Entry>(
    [...ofCollections.constant, ...pinnedFirst(fired)],
    tokens,
    (text) => estimateTokens(text) + 1,
  );
  if (cut || leftOut.length > 0 || untested > 0 || hasMoreLore) {
    const named = ({ id, key }: Entry): object => ({ id, key });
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
  return kept;
}
