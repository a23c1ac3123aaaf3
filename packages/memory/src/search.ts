import type { Sql } from '@kith/store';
import { FACT, type Fact, known, type Space } from './facts.ts';
import { termOf, wordsOf } from './terms.ts';

export function searchFacts(
  sql: Sql,
  spaces: Space[],
  query: string,
  limit: number,
  now = Number.MAX_SAFE_INTEGER,
): Promise<(Fact & { score: number })[]> {
  return sql.query(
    `select *, 1 as score from (${FACT} where space = any($1) and terms && $2 and ${known('$4')}) f limit $3`,
    [spaces, wordsOf(query, 'en').map(termOf), limit, now],
  );
}
