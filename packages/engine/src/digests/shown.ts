// Digests as the API gives them.
import { type Digest, type DigestRecipient, iso, type Page } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { type ChatScope, loadChat } from '../memory/scope.ts';
import { ID_CURSOR, type PageQuery, readCursor, toPage } from '../paging.ts';

export function periodOf({
  triggerId,
  fromAt,
  untilAt,
}: store.DigestRow): Pick<Digest, 'triggerId' | 'from' | 'until'> {
  return { triggerId, from: iso(fromAt), until: iso(untilAt) };
}

async function withMails(sql: store.Sql, rows: store.DigestRow[]): Promise<Digest[]> {
  const mails = await store.mailsOf(
    sql,
    rows.map(({ id }) => id),
  );
  return rows.map((row) => ({
    id: row.id,
    ...periodOf(row),
    status: row.status,
    text: row.status === 'ready' ? row.text : null,
    messages: row.messages,
    leftOut: row.leftOut,
    failure: row.failure,
    mails: mails
      .filter(({ digestId }) => digestId === row.id)
      .map(({ address, status, attempts, detail, sentAt }) => ({
        to: address,
        status,
        attempts,
        detail,
        sentAt: iso(sentAt),
      })),
  }));
}

export async function listDigests(
  engine: Engine,
  scope: ChatScope,
  { triggerId, cursor, limit }: PageQuery & { triggerId?: string | undefined },
): Promise<Page<Digest>> {
  const { conversation } = await loadChat(engine, scope);
  const before = readCursor(cursor, ID_CURSOR);
  const rows = await store.listDigests(engine.db, conversation.id, { triggerId, before, limit: limit + 1 });
  return toPage(
    await withMails(engine.db, rows),
    limit,
    ({ id }) => id,
    (digest) => digest,
  );
}

/** Gives a direct chat's digests and their recipients, for its user's export. */
export async function exportDigests(
  sql: store.Sql,
  conversationId: string,
): Promise<{ digests: Digest[]; digestRecipients: DigestRecipient[] }> {
  const rows = await store.listDigests(sql, conversationId, { limit: Number.MAX_SAFE_INTEGER });
  const recipients = await store.recipientsOf(sql, conversationId);
  return {
    digests: await withMails(sql, rows.reverse()),
    digestRecipients: recipients.map(({ address, unsubscribedAt }) => ({
      address,
      unsubscribedAt: iso(unsubscribedAt),
    })),
  };
}
