// Schema 2 folds more letters in search terms, and bounds the terms of a message. A short text in ASCII keeps its terms.
import type { Attachment, Instant } from '@kith/contracts';
import type { Transaction } from '../../database/database.ts';
import type { Backfill } from '../migration.ts';

const BATCH = 300;

const notAscii = (text: string): string => `octet_length(${text}) <> length(${text})`;

interface Stored {
  id: string;
  text: string;
  at: Instant;
  locale: string;
  timezone: string;
}

async function nextIds(tx: Transaction, table: string, after: string): Promise<string[]> {
  const rows = await tx.query<{ id: string }>(`select id from ${table} where id > $1 order by id limit ${BATCH}`, [
    after,
  ]);
  return rows.map(({ id }) => id);
}

async function saveTerms(tx: Transaction, table: string, rows: { id: string; terms: number[] }[]): Promise<void> {
  if (rows.length === 0) return;
  await tx.query(
    `update ${table} t set terms = given.terms from jsonb_to_recordset($1::jsonb) as given (id text, terms integer[])
     where t.id = given.id and t.id = any($2)`,
    [JSON.stringify(rows), rows.map(({ id }) => id)],
  );
}

export const messageTerms: Backfill = {
  name: 'message_terms',
  async backfill(tx, after, tools) {
    const ids = await nextIds(tx, 'messages', after);
    const rows = await tx.query<Stored & { attachments: Attachment[] }>(
      `select m.id, text, attachments, at, locale, timezone
       from messages m join conversations c on c.id = conversation_id join personas on key = persona_key
       where m.id = any($1) and not hidden and author <> 'system' and (${notAscii('text')} or attachments <> '[]')`,
      [ids],
    );
    await saveTerms(
      tx,
      'messages',
      rows.map((row) => ({ id: row.id, terms: tools.messageTerms(row, row.at, row) })),
    );
    return ids.at(-1);
  },
};

export const factTerms: Backfill = {
  name: 'fact_terms',
  async backfill(tx, after, tools) {
    const ids = await nextIds(tx, 'fact_index', after);
    // A fact with no topics is filed under its side, which is no search word.
    const rows = await tx.query<Stored>(
      `select i.id, text, at, locale, timezone
       from fact_index i join personas on key = coalesce((select persona_key from conversations where id = space), space),
         concat_ws(E'\\n', (select statement from facts where id = i.id), (select string_agg(name, E'\\n' order by position)
           from fact_topics join topics t on t.id = topic_id where fact_id = i.id and name <> about)) text
       where i.id = any($1) and ${notAscii('text')}`,
      [ids],
    );
    await saveTerms(
      tx,
      'fact_index',
      rows.map((row) => ({ id: row.id, terms: tools.indexTerms(row.text, row.at, row) })),
    );
    return ids.at(-1);
  },
};
