// The mails of digests, and who has unsubscribed from them.
import type { DigestMail, Instant } from '@kith/contracts';
import type { Sql } from './database/database.ts';

export interface MailRow extends Pick<DigestMail, 'status' | 'attempts' | 'detail'> {
  digestId: string;
  /** Its order among the digest's mails. */
  place: number;
  address: string;
  sentAt: Instant | null;
}

/** An address as one chat's digests know it, whichever trigger names it. */
export interface RecipientRow {
  token: string;
  address: string;
  unsubscribedAt: Instant | null;
}

export async function addMails(sql: Sql, digestId: string, addresses: string[]): Promise<void> {
  await sql.query(
    `insert into digest_mails (digest_id, address, place) select $1, * from unnest($2::text[]) with ordinality
     on conflict do nothing`,
    [digestId, addresses],
  );
}

export function mailsOf(sql: Sql, digestIds: string[]): Promise<MailRow[]> {
  return sql.query('select * from digest_mails where digest_id = any($1) order by digest_id, place', [digestIds]);
}

export async function updateMail(sql: Sql, mail: MailRow): Promise<void> {
  await sql.query(
    'update digest_mails set status = $3, attempts = $4, detail = $5, sent_at = $6 where digest_id = $1 and place = $2',
    [mail.digestId, mail.place, mail.status, mail.attempts, mail.detail, mail.sentAt],
  );
}

export async function cancelMails(sql: Sql, digestId: string, detail: string): Promise<void> {
  const text = "update digest_mails set status = 'cancelled', detail = $2 where digest_id = $1 and status = 'pending'";
  await sql.query(text, [digestId, detail]);
}

/** Tells whether a trigger still exists and names an address. */
export async function triggerMailsTo(sql: Sql, triggerId: string, address: string): Promise<boolean> {
  const text = `select from triggers, jsonb_array_elements_text(digest->'emails') named
    where id = $1 and lower(named) = lower($2)`;
  return (await sql.query(text, [triggerId, address])).length > 0;
}

/** Finds a chat's recipient. One that is new gets this token. */
export async function ensureRecipient(sql: Sql, chatId: string, address: string, token: string): Promise<RecipientRow> {
  const [recipient] = await sql.query<RecipientRow>(
    `insert into digest_recipients (conversation_id, address, token) values ($1, lower($2), $3)
     on conflict (conversation_id, address) do update set address = excluded.address returning *`,
    [chatId, address, token],
  );
  return recipient as RecipientRow;
}

export function recipientsOf(sql: Sql, chatId: string): Promise<RecipientRow[]> {
  return sql.query('select * from digest_recipients where conversation_id = $1 order by address', [chatId]);
}

export async function findRecipient(sql: Sql, token: string): Promise<RecipientRow | undefined> {
  return (await sql.query<RecipientRow>('select * from digest_recipients where token = $1', [token]))[0];
}

/** Notes that a recipient has unsubscribed, or with null that they want the mails again. */
export async function setUnsubscribed(sql: Sql, token: string, at: Instant | null): Promise<void> {
  await sql.query('update digest_recipients set unsubscribed_at = $2 where token = $1', [token, at]);
}
