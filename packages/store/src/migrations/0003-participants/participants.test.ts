import { SILENT } from '@kith/contracts';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase, openEmbedded } from '../../driver/index.ts';
import { loadSnapshot } from '../../snapshots.ts';
import { MIGRATIONS } from '../list.ts';
import { migrate } from '../migrate.ts';

test("every conversation's user and persona keep their state in their own rows", async () => {
  const db = createDatabase(await openEmbedded());
  onTestFinished(db.close);
  await migrate(db, {}, SILENT, MIGRATIONS.slice(0, 1));
  await db.query(`insert into personas values
    ('per_1', 'mina', 'Mina', 'ready', null, 'UTC', 'en', null, 'human', '[]', true, true, 'auto', 'host', '{}', null, '{}', '{}', false, false, false, '{}', 0)`);
  const openerCount = { unanswered: 1, tries: 2, triedAt: 3, day: '2027-03-01', today: 1 };
  await db.query(
    `insert into conversations (id, persona_key, user_id, created_at, last_activity_at, user_name, last_inbound_at, disclosed_at,
       minute, minute_count, streak, openers, last_reply_at, opener_count)
     select 'con_' || n, 'per_1', 'u' || n, 0, 0, 'Ana ' || n, 11, 12, 13, 14, 15, false, 16, $1 from generate_series(1, 1200) n`,
    [openerCount],
  );

  const [first, second, third, ...later] = MIGRATIONS;
  const late = {
    name: 'an older process makes a conversation after the backfill',
    change: `insert into conversations (id, persona_key, user_id, created_at, last_activity_at) values ('con_0', 'per_1', 'u0', 0, 0)`,
  };
  await migrate(db, {}, SILENT, [first, second, { ...third, parts: third.parts.toSpliced(2, 0, late) }, ...later]);

  expect((await loadSnapshot(db, 'con_999', 0)).participants).toMatchObject({
    user: {
      userId: 'u999',
      name: 'Ana 999',
      lastInboundAt: 11,
      disclosedAt: 12,
      minute: 13,
      minuteCount: 14,
      day: 0,
      dayCount: 0,
      dayCrises: 0,
      streak: 15,
      openers: false,
      readSeq: 0,
    },
    persona: { personaKey: 'per_1', lastReplyAt: 16, openerCount, shownFromSeq: 0, variant: null },
  });
  expect(
    await db.query('select count(*) from user_participants join persona_participants using (conversation_id)'),
  ).toEqual([{ count: 1201 }]);
});
