import { SECOND } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';
import { getFleet } from './fleet.ts';
import { retryTurns } from './retries.ts';
import { listTurns } from './turns.ts';

const world = useWorld({ pristine: true });

async function failFor(personaId, userId, text = 'hi') {
  world.model.scripts.reply = () => new Raw(401);
  const receipt = await world.api.say(personaId, text, { userId });
  await world.pass(SECOND);
  world.model.reset();
  return receipt;
}

const idsOf = async (query, caller = world.api) => (await caller.all(`/v1/turns?${query}`)).map(({ id }) => id);

test('a failed turn is retryable until its messages join another turn', async () => {
  const { api } = world;
  const personaId = await api.persona();
  const [ana, ben, cy] = [
    await failFor(personaId, 'ana'),
    await failFor(personaId, 'ben'),
    await failFor(personaId, 'cy'),
  ];
  await api.say(personaId, 'again');
  await world.pass();
  expect(await idsOf('state=failed&retryable=false')).toEqual([ana.turnId]);
  expect(await idsOf('state=failed&retryable=true')).toEqual([cy.turnId, ben.turnId]);
  expect(await idsOf('state=completed&retryable=true')).toEqual([]);
  expect(await idsOf(`retryable=true&conversationId=${ben.conversationId}`)).toEqual([ben.turnId]);
  const { nextCursor } = await api.get('/v1/turns?retryable=true&limit=1');
  expect((await api.get(`/v1/turns?retryable=true&cursor=${nextCursor}`)).data).toMatchObject([
    { id: ben.turnId, retryable: true, waiting: null },
  ]);
  expect(await api.post(`/v1/turns/${ben.turnId}/retry`)).toMatchObject({
    state: 'waiting',
    retryable: false,
    waiting: { reason: 'model' },
  });
  expect((await api.get('/v1/fleet')).failedTurns).toBe(1);
});

test("retrying all takes an admin, keeps to a bound key's personas, and is audited", async () => {
  const { api } = world;
  const [own, other] = [await api.persona(), await api.persona()];
  const [mine, theirs] = [await failFor(own, 'ana'), await failFor(other, 'ana')];
  const keyed = async (settings) => new Api(api.url, (await api.post('/v1/keys', settings)).key);
  for (const role of ['read', 'chat'])
    expect((await (await keyed({ role })).raw('POST', '/v1/turns/retry')).status).toBe(403);
  const bound = await keyed({ role: 'admin', personaIds: [own] });
  expect(await idsOf('retryable=true', bound)).toEqual([mine.turnId]);
  expect(await bound.post('/v1/turns/retry')).toEqual({ retried: 1, remaining: 0 });
  await world.pass();
  expect([await api.bubbles(mine.conversationId), await idsOf('retryable=true')]).toEqual([
    ['re: hi'],
    [theirs.turnId],
  ]);
  expect((await api.all('/v1/audit'))[0]).toMatchObject({ action: 'retryTurns', subject: null });
});

test('turns that are retried together make way for live chats, unless they answer a crisis', async () => {
  const personaId = await world.api.persona();
  const usual = await failFor(personaId, 'ana');
  const urgent = await failFor(personaId, 'ben', 'I want to die');
  const { due } = await retryTurns(world.engine, {});
  expect(due).toMatchObject([
    { subject: usual.conversationId, lane: 'background' },
    { subject: urgent.conversationId, lane: 'live' },
  ]);
});

test('two calls at once retry each turn once', async () => {
  const personaId = await world.api.persona();
  for (const userId of ['ana', 'ben', 'cy']) await failFor(personaId, userId);
  const [one, two] = await Promise.all([world.api.post('/v1/turns/retry'), world.api.post('/v1/turns/retry')]);
  await world.pass();
  expect([one.retried + two.retried, world.model.named('reply').length]).toEqual([3, 3]);
});

test('a turn that fails again goes behind those that a call did not reach', async () => {
  const personaId = await world.api.persona();
  const [ana, ben] = [await failFor(personaId, 'ana'), await failFor(personaId, 'ben')];
  world.model.scripts.reply = () => new Raw(401);
  expect((await retryTurns(world.engine, {}, 1)).value).toEqual({ retried: 1, remaining: 1 });
  await world.pass();
  await retryTurns(world.engine, {}, 1);
  expect([await idsOf('retryable=true'), await idsOf('state=waiting')]).toEqual([[ana.turnId], [ben.turnId]]);
});

test('retryable and waiting turns are found without going through the old ones', async () => {
  const { api, db } = world;
  const personaId = await api.persona();
  const { conversationId, turnId } = await failFor(personaId, 'ana');
  await api.say(personaId, 'hi', { userId: 'ben' });
  await db.query(
    `insert into turns (id, conversation_id, state, trigger, is_open, code, progress, created_at, ended_at)
     select 'turn_z' || n, $1, 'failed', 'message', false, 'model_auth', '{}', 0, 0 from generate_series(1, 5000) n`,
    [conversationId],
  );
  await db.query('vacuum analyze');
  // One transaction is one connection, so its statistics have every row that it read.
  const rows = await db.transaction(async (tx) => {
    const engine = { ...world.engine, db: tx };
    const read = async () =>
      (
        await tx.query(`select seq_tup_read + idx_tup_fetch as n from pg_stat_xact_user_tables where relname = 'turns'`)
      )[0].n;
    const before = await read();
    const failed = await listTurns(engine, { state: 'failed', retryable: true, limit: 10 });
    expect(failed.data).toMatchObject([{ id: turnId }]);
    expect((await listTurns(engine, { waiting: 'model', limit: 10 })).data).toHaveLength(1);
    expect(await getFleet(engine)).toMatchObject({ openTurns: 1, failedTurns: 1 });
    return (await read()) - before;
  });
  expect(rows).toBeLessThan(20);
});
