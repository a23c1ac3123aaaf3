import { SILENT } from '@kith/contracts';
import { expect, onTestFinished, test } from 'vitest';
import { listConversations } from '../../conversations.ts';
import { createDatabase, openEmbedded } from '../../driver/index.ts';
import { findMessage, insertMessage } from '../../messages.ts';
import { MIGRATIONS } from '../list.ts';
import { migrate } from '../migrate.ts';

test('a conversation from before has nothing unread, and counts what is sent from then on', async () => {
  const db = createDatabase(await openEmbedded());
  onTestFinished(db.close);
  await migrate(db, {}, SILENT, MIGRATIONS.slice(0, 2));
  await db.query(`insert into personas values
    ('per_1', 'mina', 'Mina', 'ready', null, 'UTC', 'en', null, 'human', '[]', true, true, 'auto', 'host', '{}', null, '{}', '{}', false, false, false, '{}', 0)`);
  await db.query("insert into profiles values ('per_1', 'A seed.', '{}', null)");
  await db.query(
    "insert into conversations (id, persona_key, user_id, created_at, last_activity_at, seq) values ('con_1', 'per_1', 'ana', 0, 0, 3)",
  );
  await db.query(`insert into messages (id, conversation_id, seq, at, author, text, attachments, metadata, status, terms)
    select 'msg_' || n, 'con_1', n, n, 'persona', 'hi', '[]', '{}', 'sent', '{}' from generate_series(1, 3) n`);
  await migrate(db, {}, SILENT);

  expect(await listConversations(db, {}, 0, 1)).toMatchObject([{ unreadCount: 0 }]);
  await insertMessage(db, {
    ...(await findMessage(db, 'msg_3')),
    id: 'msg_4',
    seq: 4,
    countsAsUnread: true,
    terms: [],
  });
  expect(await listConversations(db, {}, 0, 1)).toMatchObject([{ unreadCount: 1 }]);
});
