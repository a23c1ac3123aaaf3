import { HOUR, iso, MINUTE } from '@kith/contracts';
import { START, useWorld } from '@kith/fixtures/world';
import { rollUpUsage } from '@kith/store';
import { expect, test } from 'vitest';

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
