import { DAY, HOUR, iso, MINUTE, SECOND, STEP_KINDS } from '@kith/contracts';
import { say, use } from '@kith/fixtures/acting';
import { reviseAtRandom } from '@kith/fixtures/revising';
import { dataOf, quietRoom } from '@kith/fixtures/room-stage';
import { useWorld } from '@kith/fixtures/world';
import { dueSteps } from '@kith/store';
import { Raw, seededRandom } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 6) }, (_, index) => index + 1);
const MOVES = 120;
const CAST = ['mina', 'theo', 'ida'];
const NAMES = ['Mina', 'Theo', 'Ida'];

/** Users, an operator and a model that each do as the seed says, also in the middle of a model call. */
async function play(seed) {
  const random = seededRandom(seed);
  const pick = (...items) => items[Math.floor(random() * items.length)];
  const { api, model, receiver } = world;
  const settings = {
    respond: pick('mentioned', 'natural', 'all'),
    pace: pick('instant', 'brisk', 'human'),
    relayDepth: pick(0, 1, 3),
    repliesPerMinute: pick(2, 60),
  };
  const models = { schedule: 'off', memoryExtraction: 'off', rewrite: pick('off', 'custom/judge') };
  const room = await quietRoom(world, CAST, settings, { models });
  const book = { description: 'Books.', parameters: { type: 'object' }, url: receiver.url };
  receiver.secret = (await api.put('/v1/personas/mina/actions/book', book)).secret;
  receiver.respond = () => new Raw(pick(200, 200, 503), 'answer');
  const [addressed, requested, ran] = [[], [], []];
  let [cast, count, calm] = [CAST, 0, false];

  async function write() {
    const crisis = random() < 0.03 ? ' I want to die' : '';
    const text = `${pick(...NAMES, 'Mina and Theo', 'well')}, line ${++count}${crisis}`;
    const { id, addressedTo } = await room.say(pick('ana', 'ben', 'cleo'), text);
    addressed.push(...addressedTo.map((personaId) => ({ personaId, id })));
  }
  async function burst() {
    for (let line = 0; line < 3; line++) await write();
  }
  const away = (id) =>
    random() < 0.5
      ? api.delete(`/v1/personas/${id}/availability`)
      : api.put(`/v1/personas/${id}/availability`, { mode: 'offline', until: iso(world.clock.now() + HOUR) });
  async function recast() {
    cast = pick(CAST, ['theo', 'mina'], ['ida', 'theo', 'mina']);
    await room.change({ personaIds: cast });
  }
  const revise = () => reviseAtRandom(api, room.path, pick);
  const disturb = () =>
    pick(
      ...[write, write, write, write, burst, recast, revise, revise, revise],
      () => room.sayAs(pick(...cast), `${pick(...NAMES)}, exactly ${++count}`),
      async () => requested.push(await room.ask(pick(...cast))),
      () => room.change({ paused: random() < 0.25 }),
      () => api.patch(pick('/v1/fleet', `/v1/personas/${pick(...CAST)}`), { paused: random() < 0.25 }),
      () => away(pick(...CAST)),
      () => api.post('/v1/turns/retry'),
    )();

  const bubble = () => `${pick(...NAMES, 'so', 'well')}, bubble ${++count}`;
  model.scripts.rewrite = () => ({ keep: random() < 0.5, reason: '' });
  model.scripts.reply = async () => {
    if (calm) return say(bubble(), bubble());
    if (random() < 0.25) await disturb();
    if (random() < 0.12) return pick(new Raw(401), new Raw(503), new Raw(400, { error: { message: 'flagged' } }));
    return pick(
      say(),
      say(bubble()),
      say(bubble(), bubble()),
      say(bubble(), bubble(), bubble()),
      use('book', { count }),
    );
  };

  for (let move = 0; move < MOVES; move++) {
    const roll = random();
    const step = pick(...(await dueSteps(world.db, STEP_KINDS, world.clock.now() + 2 * MINUTE, 5)));
    if (roll < 0.02) await world.pass(pick(MINUTE, 2 * HOUR));
    else if (roll < 0.2 || !step) await disturb();
    else if (roll < 0.26 && ran.length > 0) await world.run(pick(...ran));
    else {
      ran.push(step);
      // Two copies of a draft would disturb at once, and the cast that this function knows would be out of date.
      await Promise.all([world.run(step), roll > 0.9 && step.kind !== 'draft' && world.run(step)]);
    }
  }
  calm = true;
  for (const path of [room.path, '/v1/fleet', ...CAST.map((id) => `/v1/personas/${id}`)])
    await api.patch(path, { paused: false });
  await api.post('/v1/turns/retry');
  await world.pass(DAY);
  return { room, settings, addressed, requested };
}

test.each(SEEDS)(
  'seed %i: a room comes to rest, with each line settled once and one writer at a time',
  async (seed) => {
    const { room, settings, addressed, requested } = await play(seed);
    const { api, db } = world;
    expect(world.logged.filter(({ msg }) => /crashed|given up|request failed/.test(msg))).toEqual([]);
    expect((await api.all('/v1/turns')).filter(({ endedAt, retryable }) => !endedAt || retryable)).toEqual([]);
    expect(await db.query("select kind, subject from steps where subject like 'room%'")).toEqual([]);
    expect(await db.query('select line from rooms')).toEqual([{ line: [] }]);
    expect(await db.query('select from cues where not settled or hop > $1', [settings.relayDepth])).toEqual([]);
    expect(await db.query('select from action_calls where ended_at is null or unreported is not null')).toEqual([]);

    const completed = await dataOf(room, 'turn.completed');
    const settled = completed.flatMap(({ personaId, messageIds }) => messageIds.map((id) => `${personaId} ${id}`));
    expect(settled).toHaveLength(new Set(settled).size);
    expect(
      addressed.map(({ personaId, id }) => `${personaId} ${id}`).filter((each) => !settled.includes(each)),
    ).toEqual([]);
    expect(completed).toHaveLength(new Set(completed.map(({ turnId }) => turnId)).size);
    const ended = [...completed, ...(await dataOf(room, 'turn.failed'))].map(({ turnId }) => turnId);
    expect(requested.filter((id) => !ended.includes(id))).toEqual([]);

    // A persona that has left takes its turns with it, so nothing says whether those were for a crisis.
    const calmTurns = await db.query("select id from turns where progress->>'urgent' = 'false'");
    const bubbles = (await room.messages()).filter(
      ({ personaId, turnId }) => personaId && calmTurns.some(({ id }) => id === turnId),
    );
    const starts = bubbles.filter(({ turnId }, at) => turnId !== bubbles[at - 1]?.turnId);
    expect(starts).toHaveLength(new Set(starts.map(({ turnId }) => turnId)).size);
    const times = starts.map(({ at }) => Date.parse(at));
    expect(times.filter((at, index) => at - times[index - settings.repliesPerMinute] < MINUTE)).toEqual([]);
  },
);

test.each([[['mina']], [CAST]])('a room with a line every second is still answered by each of %j', async (cast) => {
  const room = await quietRoom(world, cast, { pace: 'human' });
  const { reply } = world.model.scripts;
  let count = 0;
  const write = () => room.say(`user${++count % 7}`, `${NAMES[count % cast.length]}, line ${count}`);
  // Every persona gets a line during every model call too, so that each draft is stale.
  world.model.scripts.reply = async () => {
    for (const _ of cast) await write();
    return reply();
  };
  const turnId = await room.ask(cast.at(-1));
  const replies = async () => (await dataOf(room, 'turn.completed')).filter(({ outcome }) => outcome === 'replied');
  const unanswered = (all) => cast.filter((id) => all.filter(({ personaId }) => personaId === id).length < 2);
  // A wait at the human pace is drawn at random, so the lines go on until everyone has replied twice.
  for (let minute = 0; minute < 3 || (minute < 30 && unanswered(await replies()).length > 0); minute++)
    for (let second = 0; second < 60; second++) {
      await write();
      await world.pass(SECOND);
    }
  expect(unanswered(await replies())).toEqual([]);
  expect((await replies()).map((data) => data.turnId)).toContain(turnId);
});
