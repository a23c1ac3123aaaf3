import { type Instant, iso } from '@kith/contracts';
import type { Sql } from '@kith/store';
import { trimAliases } from './aliases.ts';
import type { Language } from './dates.ts';
import { deleteUnusedTopics, factTerms } from './fact-writes.ts';
import type { Fact } from './facts.ts';
import { saveFactTerms } from './inverted/fill.ts';
import { loreTerms } from './lore-terms.ts';

/** Files a fact under its side, as one without topics is, since IdentityDB needs at least one. */
async function fileUnderSide(tx: Sql, { id, about }: Fact, now: Instant): Promise<void> {
  await tx.query(
    `with named as (
       insert into topics (id, space_id, name, normalized_name, category, granularity, created_at, updated_at)
       select gen_random_uuid(), space_id, $2, $2, 'custom', 'mixed', $3, $3 from facts where id = $1
       on conflict (space_id, normalized_name) do update set updated_at = $3 returning id)
     insert into fact_topics (fact_id, topic_id, position, created_at) select $1, id, 0, $3 from named`,
    [id, about, iso(now)],
  );
}

/** Drops the topics that the old text named and the new one does not, and gives the search words among the others. */
async function trimTopics(tx: Sql, fact: Fact, text: string, now: Instant): Promise<string[]> {
  const topics = await tx.query<{ id: string; name: string }>(
    'select t.id, name from fact_topics join topics t on t.id = topic_id where fact_id = $1 order by position',
    [fact.id],
  );
  const isNamedIn = (statement: string, name: string): boolean => statement.toLowerCase().includes(name.toLowerCase());
  const gone = topics
    .filter(({ name }) => name !== fact.about && isNamedIn(fact.text, name) && !isNamedIn(text, name))
    .map(({ id }) => id);
  if (gone.length > 0) {
    await tx.query('delete from fact_topics where fact_id = $1 and topic_id = any($2)', [fact.id, gone]);
    await deleteUnusedTopics(tx, gone);
    if (gone.length === topics.length) await fileUnderSide(tx, fact, now);
  }
  return topics.filter(({ id, name }) => name !== fact.about && !gone.includes(id)).map(({ name }) => name);
}

/**
 * Gives a fact a new text or new lore under the same id, indexes it again and deletes its vector. The caller must have
 * locked the space's persona or conversation.
 */
export async function rewriteFact(
  tx: Sql,
  fact: Fact,
  { text, lore }: Pick<Fact, 'text' | 'lore'>,
  language: Language,
  now: Instant,
): Promise<void> {
  // This statement waits for a vector of the old text that is being saved, so the last one deletes that too.
  await tx.query('update facts set statement = $2, updated_at = $3 where id = $1', [fact.id, text, iso(now)]);
  const terms = factTerms({ text, lore, topics: await trimTopics(tx, fact, text, now), at: fact.at }, language);
  if (text !== fact.text) await trimAliases(tx, fact.id, text, language.locale);
  await saveFactTerms(tx, fact.id, terms);
  if (lore || fact.lore) await saveLore(tx, fact, lore);
  await tx.query('delete from vectors where fact_id = $1', [fact.id]);
}

async function saveLore(tx: Sql, { id, space }: Fact, lore: Fact['lore']): Promise<void> {
  await tx.query('delete from fact_keys where fact_id = $1', [id]);
  await tx.query(
    `with keyed as (insert into fact_keys (space, term, fact_id) select $2, unnest($4::int[]), $1)
     update fact_index set lore = $3::jsonb where id = $1`,
    [id, space, lore && JSON.stringify(lore), loreTerms(lore)],
  );
}

export async function savePinAndEnd(tx: Sql, { id, pinned, until }: Fact): Promise<void> {
  await tx.query('update fact_index set pinned = $2, until = $3 where id = $1', [id, pinned, until]);
}
