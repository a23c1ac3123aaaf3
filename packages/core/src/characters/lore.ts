import { faultOfKey, LIMITS, type Lore, type PersonaFile } from '@kith/contracts';
import { tidyMacros } from '../macros.ts';
import { inPieces } from '../pieces.ts';
import { type DraftLore, withUsualMacros } from './draft.ts';
import { loreWarnings } from './lore-entry.ts';

/** A long text without keys is stored in pieces, so that a search can take just the part that matters. */
const FACT_SIZE = 1500;
const MOST_FACTS = 5000;

/** Facts are indexed by their words, so the character's name is filled in now and not for each turn. */
const named = (text: string, char: string, max: number): string => tidyMacros(withUsualMacros(text), { char, max });

/** Fills in the character's name. A key that this would spoil stays as it was written. */
function withNamedKeys({ keys, secondaryKeys, ...lore }: Lore, name: string): Lore {
  function filled(key: string): string {
    const whole = named(key, name, LIMITS.id).trim();
    return whole && whole.length <= LIMITS.id && !faultOfKey(whole) ? whole : key;
  }
  return { keys: keys.map(filled), ...(secondaryKeys && { secondaryKeys: secondaryKeys.map(filled) }), ...lore };
}

/** Makes facts of lore. An entry with keys stays whole if a fact can hold it. Lore past the limit is neither filled in nor split. */
export function factsOf(entries: DraftLore[], name: string, warnings: string[]): PersonaFile['facts'] {
  warnings.push(...loreWarnings(entries));
  const facts: PersonaFile['facts'] = [];
  let used = 0;
  for (const [index, entry] of entries.entries()) {
    const room = Math.min((MOST_FACTS - facts.length) * FACT_SIZE, Math.max(0, MOST_FACTS * FACT_SIZE - used));
    const text = named(entry.text, name, room);
    const pieces = inPieces(text.slice(0, room + 1), entry.lore ? LIMITS.text : FACT_SIZE);
    if (pieces.length === 0 && text.length <= room) continue;

    used += text.length;
    const shared = { topics: [], pinned: entry.constant ?? false, ...(entry.lore && withNamedKeys(entry.lore, name)) };
    for (const piece of pieces) facts.push({ text: piece, ...shared });

    if (facts.length <= MOST_FACTS && text.length <= room) continue;
    warnings.push(
      `Only the first ${Math.min(facts.length, MOST_FACTS)} facts were kept. Lorebook entries that were cut or left out: ${entries.length - index}.`,
    );
    break;
  }
  return facts.slice(0, MOST_FACTS);
}
