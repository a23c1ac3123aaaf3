import type { Sql } from '@kith/store';
import type { Space } from './facts.ts';
import { termsOf } from './terms.ts';

export interface FoundFact {
  id: string;
  space: Space;
  text: string;
  score: number;
}

/** The facts in `spaces` that share terms with the query, best first. A rare term counts for more than a common one. */
export function searchFacts(sql: Sql, spaces: Space[], query: string, limit: number): Promise<FoundFact[]> {
  return sql.query(
    `with own as (select * from fact_index where space = any($1)),
     hits as (
       select fact_id, space, count(*) over (partition by term) as frequency
       from own, unnest(terms) term where term = any($2))
     select f.id, space, f.statement as text, sum(ln(1 + (select count(*) from own)::float8 / frequency)) as score
     from hits join facts f on f.id = fact_id group by f.id, space order by score desc, f.created_at, f.id limit $3`,
    [spaces, termsOf(query).slice(0, 500), limit],
  );
}
