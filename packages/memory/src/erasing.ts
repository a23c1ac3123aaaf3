// Taking what came from one user, or from some messages, out of a space's facts.
import type { Instant } from '@kith/contracts';
import type { Sql, UserInRoom } from '@kith/store';
import { withdrawAliases } from './aliases.ts';
import { deleteFacts } from './fact-writes.ts';
import { FACT, type Fact } from './facts.ts';
import { addMetadata } from './metadata.ts';

/** Lists a room's facts about a user, oldest first, including the superseded and the expired. */
export function everyFactAbout(
  sql: Sql,
  { roomKey, userId }: UserInRoom,
  limit: number | null = null,
): Promise<Fact[]> {
  return sql.query(`${FACT} where space = $1 and user_id = $2 order by ordinal limit $3`, [roomKey, userId, limit]);
}

/** Makes each fact that one of these superseded true again, unless a later fact that stays has superseded both. */
async function undoSuperseding(tx: Sql, space: string, leaving: Fact[], now: Instant): Promise<void> {
  const successors = new Map(leaving.map(({ id, supersededBy }) => [id, supersededBy]));
  const earlier = await tx.query<Pick<Fact, 'id' | 'supersededBy'>>(
    'select id, superseded_by from fact_index where space = $1 and superseded_by = any($2) and id <> all($2)',
    [space, [...successors.keys()]],
  );
  for (let { id, supersededBy } of earlier) {
    while (supersededBy !== null && successors.has(supersededBy)) supersededBy = successors.get(supersededBy) ?? null;
    await tx.query('update fact_index set superseded_by = $2 where id = $1', [id, supersededBy]);
    await addMetadata(tx, id, { supersededBy: supersededBy ?? undefined }, now);
  }
}

/** Deletes facts as if they had never been learned. */
export async function eraseFacts(tx: Sql, space: string, facts: Fact[], now: Instant): Promise<void> {
  if (facts.length === 0) return;
  await undoSuperseding(tx, space, facts, now);
  await deleteFacts(
    tx,
    facts.map(({ id }) => id),
  );
}

/**
 * Deletes the facts that came from these lines, and gives them. A fact stays if `standsWithout` says so, or if an operator
 * added it and sleep only found it again in one of them. It loses those sources, and the aliases that they may have given it.
 */
export async function eraseFactsFrom(
  tx: Sql,
  space: string,
  lines: { id: string; at: Instant }[],
  now: Instant,
  standsWithout?: (fact: Fact) => Promise<boolean>,
): Promise<Fact[]> {
  if (lines.length === 0) return [];
  const timeOf = new Map(lines.map(({ id, at }) => [id, at]));
  const messageIds = [...timeOf.keys()];
  // `= any` looks a source up in a hash of the ids, where `&&` would compare it with each.
  const citing = await tx.query<Fact>(
    `${FACT} where space = $1 and exists (select from unnest(sources) source where source = any($2))`,
    [space, messageIds],
  );
  // A fact that a line asked to have remembered counts as added too, and has that line's time.
  const stays = ({ origin, sources, at }: Fact): boolean =>
    origin === 'added' && !sources.some((id) => timeOf.get(id) === at);
  const staying: string[] = [];
  for (const fact of citing) if (stays(fact) || (await standsWithout?.(fact))) staying.push(fact.id);
  const leaving = citing.filter(({ id }) => !staying.includes(id));
  await eraseFacts(tx, space, leaving, now);
  if (staying.length > 0) {
    await withdrawAliases(tx, staying);
    await tx.query(
      'update fact_index set sources = array(select unnest(sources) except select unnest($2::text[])) where id = any($1)',
      [staying, messageIds],
    );
  }
  return leaving;
}
