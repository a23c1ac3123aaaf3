import { SILENT } from '@kith/contracts';
import { newTurn } from '@kith/core';
import { expect, onTestFinished, test } from 'vitest';
import { createDatabase, openEmbedded } from '../../driver/index.ts';
import { findTurn, saveTurn } from '../../turns.ts';
import { countWaits } from '../../waits.ts';
import { MIGRATIONS } from '../list.ts';
import { migrate } from '../migrate.ts';

const NOW = 1000;
const { stageSince, overBudgetUntil, debounceUntil, reports, ...shared } = newTurn('turn_0', 0).progress;
const VERSION_1 = { ...shared, holdUntil: 0, withheldUntil: null, tells: [] };
const VERSION_2 = { ...shared, version: 2, stageSince: 7, overBudgetUntil, debounceUntil, reports };
const timed = (mode, backAt) => ({ readyAt: 3000, timedFor: { mode, pace: 'human', backAt } });

/** Each has the reason and the start of its wait, and then the turn's state and progress. */
const STORED = [
  ['budget', 5, 'waiting', { ...VERSION_1, withheldUntil: 2000 }],
  ['action', 5, 'drafting', { ...VERSION_1, awaits: 'call_1', unsent: ['\0', '\ud83d', '\\u0000'] }],
  ['offline', 5, 'waiting', { ...VERSION_1, ...timed('offline', 2000) }],
  ['budget', 7, 'waiting', { ...VERSION_2, overBudgetUntil: 2000 }],
  ['perception', 7, 'waiting', { ...VERSION_2, filesUntil: 2000 }],
  ['model_unavailable', 9, 'recalling', { ...VERSION_2, modelFailingSince: 9 }],
  ['do_not_disturb', 7, 'waiting', { ...VERSION_2, ...timed('do_not_disturb', null) }],
  ['pace', 900, 'waiting', { ...VERSION_2, ...timed('offline', 900) }],
  ['model', 30, 'waiting', { ...VERSION_2, readyAt: 20, notBefore: 30 }],
  ['model', 7, 'drafting', { ...VERSION_2, ...timed('offline', null), handedOff: true }],
];

test('stored turns keep their waits, and get the basis that saving them gives', async () => {
  const db = createDatabase(await openEmbedded());
  onTestFinished(db.close);
  await migrate(db, {}, SILENT, MIGRATIONS.slice(0, 1));
  await db.query(`insert into personas values
    ('per_1', 'mina', 'Mina', 'ready', null, 'UTC', 'en', null, 'human', '[]', true, true, 'auto', 'host', '{}', null, '{}', '{}', false, false, false, '{}', 0)`);
  await db.query(`insert into conversations (id, persona_key, user_id, created_at, last_activity_at)
    values ('con_1', 'per_1', 'ana', 0, 0)`);
  const insert = `insert into turns (id, conversation_id, state, trigger, is_open, progress, created_at, ended_at)
    select $1::text || n, 'con_1', $2, 'message', false, $3::text::json, 5, $4::bigint from generate_series(1, $5::int) n`;
  // These fill the first batch.
  await db.query(insert, ['planned', 'waiting', JSON.stringify(VERSION_1), null, 500]);
  await db.query(insert, ['ended', 'completed', JSON.stringify(VERSION_1), 6, 1]);
  for (const [at, [, , state, progress]] of STORED.entries())
    await db.query(insert, [`turn_${at}_`, state, JSON.stringify(progress), null, 1]);
  await migrate(db, {}, SILENT);

  expect(await db.query('select id from turns where wait_basis is null')).toEqual([{ id: 'ended1' }]);
  for (const [at, [reason, since]] of STORED.entries()) {
    const id = `turn_${at}_1`;
    const basis = () => db.query('select wait_basis from turns where id = $1', [id]);
    await db.query('update turns set is_open = true where id = $1', [id]);
    expect(await countWaits(db, NOW)).toEqual([{ reason, since, turns: 1 }]);
    const filled = await basis();
    await saveTurn(db, { id: 'con_1', personaKey: 'per_1' }, { ...(await findTurn(db, id)), isOpen: false });
    expect(await basis()).toEqual(filled);
  }
});
