import type { Instant } from '@kith/contracts';
import type { Override } from '@kith/core';
import type { Sql } from './database/database.ts';
import type { Subject } from './lives.ts';

const OF_SUBJECT = 'persona_key = $1 and conversation_id is not distinct from $2';

/** Adds an override, and drops those of the same subject that have ended or that it wholly hides. */
export async function addOverride(
  sql: Sql,
  subject: Subject,
  override: Omit<Override, 'id' | 'conversationId'>,
  now: Instant,
): Promise<void> {
  const { source, mode, reason, startsAt, endsAt } = override;
  await sql.query(
    `with hidden as (
       delete from overrides where ${OF_SUBJECT} and (ends_at <= $8
         or (source = $3 and greatest(starts_at, $8) >= $6 and ($7::bigint is null or ends_at <= $7))))
     insert into overrides (persona_key, conversation_id, source, mode, reason, starts_at, ends_at)
     values ($1, $2, $3, $4, $5, $6, $7)`,
    [subject.personaKey, subject.conversationId, source, mode, reason, startsAt, endsAt, now],
  );
}

/** An override with the client id that it was posted under, and a digest of what was posted. */
export interface OverrideRow extends Override {
  clientId: string | null;
  digest: string | null;
}

/** Adds an override, and drops only those of the same subject that have ended. */
export async function insertOverride(
  sql: Sql,
  subject: Subject,
  { source, mode, reason, startsAt, endsAt, clientId, digest }: Omit<OverrideRow, 'id' | 'conversationId'>,
  now: Instant,
): Promise<OverrideRow> {
  const [row] = await sql.query<OverrideRow>(
    `with ended as (delete from overrides where ${OF_SUBJECT} and ends_at <= $10)
     insert into overrides (persona_key, conversation_id, source, mode, reason, starts_at, ends_at, client_id, digest)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9) returning *`,
    [subject.personaKey, subject.conversationId, source, mode, reason, startsAt, endsAt, clientId, digest, now],
  );
  return row as OverrideRow;
}

export async function findOverrideByClientId(
  sql: Sql,
  subject: Subject,
  clientId: string,
): Promise<OverrideRow | undefined> {
  const text = `select * from overrides where ${OF_SUBJECT} and client_id = $3`;
  return (await sql.query<OverrideRow>(text, [subject.personaKey, subject.conversationId, clientId]))[0];
}

/** Counts the overrides that operators have given a subject, and that have not ended. */
export async function countManualOverrides(sql: Sql, subject: Subject, now: Instant): Promise<number> {
  const [row] = await sql.query<{ count: number }>(
    `select count(*) from overrides where ${OF_SUBJECT} and source = 'manual' and (ends_at is null or ends_at > $3)`,
    [subject.personaKey, subject.conversationId, now],
  );
  return row?.count ?? 0;
}

/** Deletes one of a subject's overrides, and tells whether the subject had it. */
export async function deleteOverride(sql: Sql, subject: Subject, id: number): Promise<boolean> {
  const text = `delete from overrides where ${OF_SUBJECT} and id = $3 returning 1`;
  return (await sql.query(text, [subject.personaKey, subject.conversationId, id])).length > 0;
}

/** Deletes a subject's overrides, and tells whether it had any. */
export async function clearOverrides(sql: Sql, subject: Subject): Promise<boolean> {
  const rows = await sql.query(`delete from overrides where ${OF_SUBJECT} returning 1`, [
    subject.personaKey,
    subject.conversationId,
  ]);
  return rows.length > 0;
}

export function listOverrides(
  sql: Sql,
  subject: Subject,
  now: Instant,
  beforeId: number,
  limit: number,
): Promise<Override[]> {
  return sql.query(
    `select * from overrides where ${OF_SUBJECT} and (ends_at is null or ends_at > $3) and id < $4 order by id desc limit $5`,
    [subject.personaKey, subject.conversationId, now, beforeId, limit],
  );
}
