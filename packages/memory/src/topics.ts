import type { Sql } from '@kith/store';
import { type Alias, LONGEST_NAME } from './aliases.ts';

/** Only this many of a fact's topics are read, which is as many as the API takes. */
export const MOST_TOPICS = 20;

/** Gives the SQL for the names of a fact's topics. The topic `side` is left out: it only stands in for having none. */
export const topicNames = (factId: string, side: string): string =>
  `array(select left(name, ${LONGEST_NAME}) from fact_topics join topics t on t.id = topic_id
     where fact_id = ${factId} and name <> ${side} and name ~ '\\S' order by position limit ${MOST_TOPICS})`;

/** Reads the topics of these facts, and the first aliases of those topics. */
export function topicsOfFacts(sql: Sql, ids: string[]): Promise<{ id: string; topics: string[]; aliases: Alias[] }[]> {
  return sql.query(
    `select id, ${topicNames('i.id', 'about')} as topics,
       to_jsonb(array(select jsonb_build_object('alias', left(alias, ${LONGEST_NAME}), 'topic', left(name, ${LONGEST_NAME}))
         from topics t join topic_aliases on topic_id = t.id where t.id = any(array(select topic_id from fact_topics where fact_id = i.id))
         order by normalized_alias limit ${MOST_TOPICS})) as aliases
     from fact_index i where id = any($1)`,
    [ids],
  );
}
