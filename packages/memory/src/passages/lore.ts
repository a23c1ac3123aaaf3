// The entries of a World Info file are passages that enter a prompt by their keys, or always, and never by a search.
import type { Scan } from '@kith/core';
import type { Sql } from '@kith/store';
import { LORE_ROWS, mayFire, scanTerms } from '../lore-terms.ts';
import { IN_USE, PASSAGE_COLUMNS, passageAt, type StoredPassage, skippedPlaces } from './found.ts';

/** A turn reads this many of a collection's constant entries. */
const MOST_CONSTANT = 100;

const IS_SHOWN = 'collection_key = s.space and not place <@ skipped';

const ENTRIES = `select ${PASSAGE_COLUMNS}, is_cut from unnest($1::text[]) with ordinality s (space, n),
    lateral (select ${skippedPlaces('s.space', 'true')} as skipped offset 0) k,
    lateral (
      select place, count(*) over () > ${MOST_CONSTANT} as is_cut
      from (select place from passages where constant and ${IS_SHOWN} order by place limit ${MOST_CONSTANT + 1}) always
      union all select id, rows >= ${LORE_ROWS} from ${mayFire('passage_keys', 'place', IS_SHOWN, '$2')} keyed) e,
    ${passageAt('s.space', 'e.place')}, ${IN_USE}
  order by n, p.place`;

/**
 * Gives these collections' constant entries, and the keyed ones that may fire on the latest messages. `isCut` says that
 * there were too many to read.
 */
export async function lorePassages(
  sql: Sql,
  spaces: string[],
  scan: Scan,
): Promise<{ entries: StoredPassage[]; isCut: boolean }> {
  const entries = await sql.query<StoredPassage & { isCut: boolean }>(ENTRIES, [spaces, scanTerms(scan)]);
  return { entries, isCut: entries.some(({ isCut }) => isCut) };
}
