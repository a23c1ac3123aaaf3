import type { Lore } from '@kith/contracts';

/** A passage of a version that is in use. */
export interface StoredPassage {
  /** The key of its collection. */
  space: string;
  place: number;
  document: string;
  heading: string | null;
  page: number | null;
  text: string;
  lore: Lore | null;
  constant: boolean;
}

/** Selects the columns of `StoredPassage` from the passage `p` and its version `v`. */
export const PASSAGE_COLUMNS =
  'p.collection_key as space, p.place, v.name as document, p.heading, p.page, p.text, p.lore, p.constant';

/** Joins the version of the passage `p`, and leaves the passage out unless that version is in use. */
export const IN_USE = `lateral (select name from document_versions where key = p.version_key and state || '' = 'ready' limit 1) v`;

/** Gives the SQL that joins the passage `p` at a place. `lateral … limit 1` forces a look-up by key. */
export const passageAt = (space: string, place: string): string =>
  `lateral (select * from passages where collection_key = ${space} and place = ${place} limit 1) p`;

/**
 * Gives the SQL for the places that a search of a collection skips, as an `int8multirange`: those of versions that are not
 * in use, and unless `withLore` those of lore. The arguments are SQL.
 */
export const skippedPlaces = (space: string, withLore: string): string =>
  `(select coalesce(range_agg(int8range(
       case when state = 'ready' then first_place + passages - lore_passages else first_place end, first_place + stored)), '{}')
     from document_versions where collection_key = ${space} and stored > 0 and (state <> 'ready' or lore_passages > 0)
       and (state <> 'ready' or not ${withLore}))`;
