import { DAY, HOUR, MINUTE, SECOND, STEP_KINDS } from '@kith/contracts';
import { Stage, say, situationIn, use } from '@kith/fixtures/acting';
import { reviseAtRandom } from '@kith/fixtures/revising';
import { useWorld } from '@kith/fixtures/world';
import { dueSteps } from '@kith/store';
import { Raw, seededRandom } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 6) }, (_, index) => index + 1);
const MOVES = 70;

/** A user, an operator, a model and an action that each do as the seed says, also in the middle of each other's calls. */
async function play(seed) {
  const random = seededRandom(seed);
  const pick = (...items) => items[Math.floor(random() * items.length)];
  const { api, model, receiver } = world;
  const models = {
    schedule: 'off',
    memoryExtraction: 'off',
    rewrite: pick('off', 'custom/judge'),
    safety: pick('off', 'custom/guard'),
  };
  const stage = await new Stage(world).set({}, { pace: pick('instant', 'brisk'), models });
  for (const approval of ['none', 'user', 'operator']) {
    const settings = { description: 'd', parameters: { type: 'object' }, url: receiver.url, expirySeconds: 3600 };
    await api.put(`/v1/personas/mina/actions/by_${approval}`, { ...settings, approval });
  }
  for (const name of ['set_reminder', 'hand_off', 'search_memory'])
    await api.put(`/v1/personas/mina/actions/${name}`, {});
  // The receiver checks one secret.
  await world.db.query('update actions set secret = $1 where url is not null', [receiver.secret]);
  await stage.post('hi');
  const chat = `/v1/conversations/${stage.conversationId}`;
  let count = 0;
  let calm = false;

  async function decide() {
    const call = pick(...(await stage.calls()).filter(({ status }) => status === 'waiting'));
    if (call) await api.raw('POST', `/v1/action-calls/${call.id}/decision`, { approve: random() < 0.7 });
  }
  async function forget() {
    const { id } = await api.post(`${chat}/memories`, { text: `Fact ${++count}.` });
    await api.delete(`${chat}/memories/${id}`);
  }
  async function retry() {
    const [turn] = await api.all('/v1/turns?state=failed');
    if (turn) await api.raw('POST', `/v1/turns/${turn.id}/retry`, {});
  }
  const write = () =>
    api.raw('POST', '/v1/messages', {
      personaId: 'mina',
      userId: 'ana',
      text: random() < 0.05 ? 'I want to die' : `m${++count}`,
    });
  const revise = () => reviseAtRandom(api, chat, pick);
  const disturb = () =>
    pick(
      ...[write, write, write, write, decide, decide, decide, forget, retry, revise, revise, revise],
      () => api.patch(chat, { paused: random() < 0.25 }),
      () => api.patch('/v1/personas/mina', { paused: random() < 0.25 }),
      () => api.post(`${chat}/messages`, { author: pick('operator', 'persona'), text: 'Staff here.' }),
      () => api.raw('POST', `${chat}/openers`, {}),
    )();

  model.scripts.rewrite = () => ({ keep: random() < 0.5, reason: '' });
  model.scripts.safety_message = () => ({ crisis: !calm && random() < 0.05 });
  model.scripts.safety_draft = () => ({ send: calm || random() < 0.8, reason: 'no' });
  model.scripts.reply = async (call) => {
    if (calm) return say();
    if (random() < 0.25) await disturb();
    const told = situationIn(call).yourActions ?? [];
    const id = (told.findLast(({ outcome }) => outcome.includes('user’s yes')) ?? pick(...told))?.id ?? 'x';
    if (random() < 0.08) return new Raw(pick(401, 503));
    if (call.prompt.includes('"name":"confirm_call","description"') && random() < 0.6)
      return use('confirm_call', { id, approve: random() < 0.8 });
    return pick(
      ...['none', 'none', 'user', 'user', 'operator'].map((by) => use(`by_${by}`, { n: pick(1, 2, 3) })),
      use('confirm_call', { id, approve: true }),
      use('set_reminder', { about: `r${++count}.`, inMinutes: pick(0.1, 1, 30) }),
      pick(use('cancel_reminder', { id }), use('search_memory', { query: 'fact' }), use('hand_off')),
      ...[say(), say(), say('One.'), say('One.'), say('One.', 'Two.')],
    );
  };
  receiver.respond = async () => {
    if (!calm && random() < 0.4) await disturb();
    return new Raw(pick(200, 200, 200, 422, 503), 'answer');
  };

  for (let move = 0; move < MOVES; move++) {
    const roll = random();
    const step = pick(...(await dueSteps(world.db, STEP_KINDS, world.clock.now() + 20 * SECOND, 5)));
    if (roll < 0.03) await world.pass(pick(MINUTE, 2 * HOUR));
    else if (roll < 0.25 || !step) await disturb();
    else await Promise.all([world.run(step), roll > 0.9 && world.run(step)]);
  }
  calm = true;
  await api.patch('/v1/personas/mina', { paused: false });
  await api.patch(chat, { paused: false });
  await write();
  await world.pass(2 * DAY);
  return stage;
}

test.each(SEEDS)('seed %i: nothing sticks, crashes, runs without its yes or stays untold', async (seed) => {
  const stage = await play(seed);
  const calls = await stage.calls();
  const events = await world.api.events(stage.conversationId);

  const turns = await world.api.all('/v1/turns');

  expect(world.logged.filter(({ msg }) => /crashed|given up|request failed/.test(msg))).toEqual([]);
  expect(turns.filter(({ endedAt }) => !endedAt)).toEqual([]);
  expect(calls.filter(({ endedAt }) => !endedAt)).toEqual([]);
  expect(
    await world.db.query('select name from action_calls where unreported is not null or reminder_turn_id is not null'),
  ).toEqual([]);
  const settled = events.flatMap(({ type, data }) => (type === 'turn.completed' ? data.messageIds : []));
  const posted = await world.db.query("select id from messages where author = 'user' and status = 'settled'");
  expect(settled.toSorted()).toEqual(posted.map(({ id }) => id).sort());
  expect(await world.db.query("select id from messages where status in ('received', 'read')")).toEqual([]);
  for (const { id, name, status, decidedAt } of calls) {
    const types = events.filter(({ data }) => data.callId === id).map(({ type }) => type);
    expect(types).toEqual(['action.requested', 'action.completed']);
    const tries = world.receiver.requests.items.filter(({ event }) => event.id === id);
    if (tries.length > 0) {
      expect(new Set(tries.map(({ body }) => body)).size).toBe(1);
      expect(['succeeded', 'failed']).toContain(status);
      expect(name === 'by_none' || decidedAt !== null).toBe(true);
    }
  }
});
