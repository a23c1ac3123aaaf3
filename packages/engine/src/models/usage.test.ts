import { HOUR, iso, MINUTE } from '@kith/contracts';
import { START, useWorld } from '@kith/fixtures/world';
import { listUsage, rollUpUsage } from '@kith/store';
import { expect, test, vi } from 'vitest';
import { toCursor } from '../paging.ts';

const world = useWorld();

// Each scripted call uses 100 input and 20 output tokens, which at these prices cost 0.0004.
const SETTINGS = { prices: { scripted: { input: 2, output: 10 } }, models: { initialization: 'off' } };

async function say(personaId, userId = 'ana') {
  const receipt = await world.api.say(personaId, 'hi', { userId });
  await world.pass(1000);
  return receipt;
}

const alerts = async () => (await world.api.all('/v1/events')).filter(({ type }) => type.startsWith('budget.'));

test('usage is exact before and after it is rolled up, in any grouping', async () => {
  await world.restart({ prices: SETTINGS.prices });
  const personaId = await world.api.persona();
  await say(personaId);
  await rollUpUsage(world.db);
  await say(personaId);
  await world.pass(24 * HOUR);
  await say(personaId, 'ben');

  const before = await world.api.all('/v1/usage');
  expect(before).toMatchObject([
    {
      day: '2027-03-01',
      personaId,
      userId: 'ana',
      purpose: 'conversation',
      calls: 2,
      inputTokens: 200,
      outputTokens: 40,
      cost: 0.0008,
    },
    { day: '2027-03-01', personaId, userId: null, purpose: 'initialization', calls: 1 },
    { day: '2027-03-02', personaId, userId: 'ben', purpose: 'conversation', calls: 1 },
  ]);
  await rollUpUsage(world.db);
  expect(await world.api.all('/v1/usage')).toEqual(before);
  expect(await world.api.all('/v1/usage?groupBy=')).toMatchObject([{ calls: 4, cost: 0.0016 }]);
  expect(await world.api.all('/v1/usage?groupBy=model&from=2027-03-02')).toMatchObject([
    { model: 'custom/scripted', calls: 1 },
  ]);
});

test('pages of any size add up to the whole list, in each order', async () => {
  const logCalls = (count) =>
    world.db.query(
      `insert into usage_log (persona_key, day, persona_id, user_id, purpose, model, variant, calls, input_tokens, cached_tokens, output_tokens, images, cost)
       select '', '2027-03-0' || n % 3 + 1, (array['', 'ana', 'bo', 'cy'])[n % 4 + 1], case when n % 5 > 0 then 'u' || n % 7 else '' end,
         (array['conversation', 'safety'])[n / 9 % 2 + 1], 'm' || n % 11, (array['', 'warm'])[n / 7 % 2 + 1], 1, n, 0, 0, 0, 0
       from generate_series(1, $1) n`,
      [count],
    );
  await logCalls(300);
  await rollUpUsage(world.db);
  await logCalls(20);
  const groupings = [
    'day,persona,user',
    'day,user',
    'persona',
    'persona,variant',
    'user',
    'user,purpose',
    'day,variant',
  ];
  for (const query of [...groupings.map((by) => `groupBy=${by}`), 'groupBy=user&purpose=safety&variant=warm']) {
    const whole = await world.api.all(`/v1/usage?${query}`);
    const paged = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await world.api.get(`/v1/usage?${query}&limit=3${cursor && `&cursor=${cursor}`}`);
      paged.push(...page.data);
      cursor = page.nextCursor;
    }
    expect(paged, query).toEqual(whole);
    if (!query.includes('&'))
      expect(
        whole.reduce((sum, { calls }) => sum + calls, 0),
        query,
      ).toBe(320);
  }

  const after = (place) => world.api.raw('GET', `/v1/usage?groupBy=day&cursor=${toCursor(place)}`);
  expect((await after(2)).body.data).toMatchObject([{ day: '2027-03-03' }]);
  expect((await after([0, '2027-03-01', 'ana'])).body.code).toBe('invalid_cursor');
});

test('a page is exact although a roll-up pushes its rows out of the stretch that it sums', async () => {
  const { db } = world;
  const logCalls = (personaId, count) =>
    db.query(
      `insert into usage_log (persona_key, day, persona_id, user_id, purpose, model, variant, calls, input_tokens, cached_tokens, output_tokens, images, cost)
       select '', '2027-03-01', $1, 'u' || n, 'conversation', 'm', '', 1, 0, 0, 0, 0, 0 from generate_series(1, $2) n`,
      [personaId, count],
    );
  await logCalls('bo', 16);
  await rollUpUsage(db);
  await logCalls('ana', 16);
  // The first query finds that a stretch of 16 rows ends with Bo's. The roll-up then fills it with Ana's.
  const query = vi.fn(db.query).mockImplementationOnce(async (text, values) => {
    const end = await db.query(text, values);
    expect(end).toEqual([{ personaId: 'bo' }]);
    await rollUpUsage(db);
    await logCalls('bo', 1);
    return end;
  });
  expect(await listUsage({ query }, { groupBy: ['persona'] }, { from: [], offset: 0 }, 2)).toMatchObject([
    { personaId: 'ana', calls: 16 },
    { personaId: 'bo', calls: 17 },
  ]);
});

test("a persona's budget warns, then defers its turns to the next day, and loses none", async () => {
  await world.restart({ ...SETTINGS, budgets: { persona: { cost: 0.001 } } });
  const [personaId, other] = [await world.api.persona(), await world.api.persona()];
  for (let turn = 0; turn < 3; turn++) await say(personaId);
  const { conversationId, turnId } = await say(personaId);
  await world.pass(11 * HOUR);
  await say(personaId);

  const midnight = iso(START + 12 * HOUR);
  expect(await alerts()).toMatchObject([
    { type: 'budget.warning' },
    { type: 'budget.exceeded', data: { scope: 'persona', personaId, resetsAt: midnight } },
  ]);
  expect(await world.api.get(`/v1/turns/${turnId}`)).toMatchObject({ state: 'waiting', expectedAt: midnight });
  expect((await world.api.events(conversationId)).filter(({ type }) => type === 'turn.deferred')).toMatchObject([
    { data: { reason: 'budget' } },
  ]);
  expect(await world.api.bubbles((await say(other)).conversationId)).toEqual(['re: hi']);

  await world.pass(HOUR + 2 * MINUTE);
  expect((await world.api.bubbles(conversationId)).slice(3)).toEqual(['re: hi + hi']);
});

test("the fleet's budget stops every persona, preparing too, until it is raised", async () => {
  await world.restart({ budgets: { fleet: { tokens: 240 } } });
  await say(await world.api.persona());
  const second = await world.api.persona();
  const { conversationId } = await say(second);
  expect(world.model.calls.items).toHaveLength(2);
  expect((await alerts()).at(-1)).toMatchObject({
    type: 'budget.exceeded',
    data: { scope: 'fleet', spent: { tokens: 240 } },
  });

  await world.restart({ budgets: { fleet: { tokens: 10_000 } } });
  await world.pass(6 * MINUTE);
  expect(await world.api.bubbles(conversationId)).toEqual(['re: hi']);
  expect((await world.api.get(`/v1/personas/${second}`)).status).toBe('ready');
});

test("raising a persona's own budget releases its turns at once", async () => {
  await world.restart(SETTINGS);
  const personaId = await world.api.persona({ budget: { tokens: 0 } });
  const { conversationId } = await say(personaId);
  expect(await world.api.bubbles(conversationId)).toEqual([]);
  await world.api.patch(`/v1/personas/${personaId}`, { budget: null });
  await world.pass();
  expect(await world.api.bubbles(conversationId)).toEqual(['re: hi']);
});

test('a budget by cost is refused for a model that has no price', async () => {
  await expect(world.api.persona({ budget: { cost: 1 } })).rejects.toThrow('without its price');
});
