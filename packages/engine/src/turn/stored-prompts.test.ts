import { DAY, SECOND } from '@kith/contracts';
import { rowsWith } from '@kith/fixtures/dump';
import { TEST_MODE } from '@kith/fixtures/mode';
import { useWorld } from '@kith/fixtures/world';
import * as store from '@kith/store';
import { expect, test } from 'vitest';
import { eraseConversations } from '../conversation/erase.ts';
import { prune } from '../index.ts';

const world = useWorld();

/** Says each text and waits for its reply. Gives each turn's id, with the prompt that the model got. */
async function chat(personaId, ...texts) {
  const turns = [];
  for (const text of texts) {
    const receipt = await world.api.say(personaId, text);
    await world.pass(SECOND);
    turns.push({ ...receipt, sent: world.model.named('reply').at(-1).body.messages });
  }
  return turns;
}

async function draftsOf({ turnId }) {
  const { trace } = await world.api.get(`/v1/turns/${turnId}`);
  return trace.filter(({ name }) => name === 'turn.drafted');
}

async function expectWhole(turns) {
  for (const turn of turns) expect((await draftsOf(turn)).at(-1).data.prompt).toEqual(turn.sent);
}

const copiesOf = async (text) => (await rowsWith(world.db, text)).filter((row) => /^(traces|prompt_)/.test(row)).length;
const INSTRUCTIONS = 'You play one character';
const stored = () => world.db.query('select from prompt_parts union all select from prompt_ends');

test('the start of a prompt is stored once, and each trace shows what the model got', async () => {
  const personaId = await world.api.persona();
  await chat(personaId, 'hello');
  const before = await copiesOf(INSTRUCTIONS);
  const turns = await chat(personaId, 'one', 'a "quoted" \\ <|line|>\n😀', 'three', 'four', 'five');
  await expectWhole(turns);
  expect(await copiesOf(INSTRUCTIONS)).toBe(before + 1);
  const [draft] = await draftsOf(turns.at(-1));
  expect(Object.keys(draft)).toEqual(['name', 'at', 'data']);
  expect(draft.data.history).toHaveLength(11);
});

test("an operator's note that moves along the chat does not make each prompt a new one", async () => {
  const personaId = await world.api.persona({ prompt: { note: { text: 'It is raining.', depth: 3 } } });
  await chat(personaId, 'a', 'b', 'c', 'd');
  const before = await copiesOf(INSTRUCTIONS);
  await expectWhole(await chat(personaId, 'e', 'f', 'g'));
  expect(await copiesOf(INSTRUCTIONS)).toBe(before);
});

test('a prompt that begins otherwise leaves the earlier ones as they were', async () => {
  const personaId = await world.api.persona();
  const earlier = await chat(personaId, 'one', 'two', 'three');
  await world.api.patch(`/v1/personas/${personaId}`, { displayName: 'Noor' });
  const later = await chat(personaId, 'four', 'five');
  expect(later[0].sent[0]).not.toEqual(earlier[0].sent[0]);
  await expectWhole([...earlier, ...later]);
});

test('both drafts of one turn are whole', async () => {
  const personaId = await world.api.persona();
  world.model.scripts.reply = () => ({ reply: ['the very same long answer as I gave you before, word for word'] });
  const [, turn] = await chat(personaId, 'one', 'two');
  const sent = world.model.named('reply').map(({ body }) => body.messages);
  expect((await draftsOf(turn)).map(({ data }) => data.prompt)).toEqual(sent.slice(1));
  expect(sent).toHaveLength(3);
});

test('a part stays for as long as a trace needs it, and no longer', async () => {
  const personaId = await world.api.persona();
  const turns = await chat(personaId, 'one', 'two', 'three', 'quince', 'five');
  const drop = (...some) =>
    store.deleteTracesOf(
      world.db,
      some.map(({ turnId }) => turnId),
      null,
    );
  await drop(turns[1]);
  await expectWhole(turns.slice(2));
  await drop(turns[3], turns[4]);
  expect(await copiesOf('quince')).toBe(0);
  await expectWhole([turns[2], ...(await chat(personaId, 'six', 'seven'))]);

  await world.pass(2 * DAY);
  await prune(world.engine, { keepEventsDays: 1, keepTracesDays: 1, keepRecordsDays: 1, keepFilesDays: 0 });
  expect(await stored()).toEqual([]);
  await expectWhole(await chat(personaId, 'eight'));
});

test('a text that only the shared start has is found in every trace that shows it', async () => {
  const personaId = await world.api.persona({ seed: 'Mina keeps bees.' });
  const turns = await chat(personaId, 'one', 'two', 'three');
  const ids = turns.map(({ turnId }) => turnId);
  await store.deleteTracesOf(world.db, ids, ['no prompt has this']);
  await expectWhole(turns);
  await store.deleteTracesOf(world.db, ids, [INSTRUCTIONS]);
  expect((await Promise.all(turns.map(draftsOf))).flat()).toEqual([]);
  expect(await stored()).toEqual([]);
});

test.each([
  ['conversation', ({ conversationId }) => `/v1/conversations/${conversationId}`],
  ['user', () => '/v1/users/ana'],
  ['persona', (_, personaId) => `/v1/personas/${personaId}`],
])('no part outlives its %s', async (_, pathOf) => {
  const personaId = await world.api.persona();
  const [turn] = await chat(personaId, 'one', 'two', 'three');
  expect(await stored()).not.toEqual([]);
  await world.api.delete(pathOf(turn, personaId));
  await world.pass();
  expect(await stored()).toEqual([]);
});

test.runIf(TEST_MODE === 'fleet')(
  'traces that are deleted while a draft adds to their chain leave it whole',
  async () => {
    const { db } = world;
    const [, { turnId, conversationId: seatId }] = await chat(await world.api.persona(), 'one', 'two');
    const [later] = await db.query('select id from turns where id <> $1', [turnId]);
    const { data } = (await store.loadTrace(db, turnId)).find(({ name }) => name === 'turn.drafted');
    const entry = { name: 'later', at: 0, data, lasting: { prompt: data.prompt.length, historySeqs: 3 } };
    let deleting;
    await db.transaction(async (tx) => {
      const promptEnd = await store.lockPromptEnd(tx, seatId);
      deleting = store.deleteTracesOf(db, [turnId], null);
      await expect.poll(() => db.query('select from pg_locks where not granted')).not.toEqual([]);
      await store.appendTrace(tx, { seatId, turnId: later.id, promptEnd }, [entry]);
    });
    await deleting;
    expect(await db.query('select from traces where part = 2')).toHaveLength(1);
    expect((await store.loadTrace(db, later.id)).at(-1).data).toEqual(data);
  },
);

test.runIf(TEST_MODE === 'fleet')(
  'forgetting waits for an erasure before it takes a trace that both need',
  async () => {
    const { api, db } = world;
    const personaId = await api.persona();
    const path = `/v1/personas/${personaId}/memories`;
    const fact = await api.post(path, { text: 'Mina keeps bees on the roof.', pinned: true });
    await chat(personaId, 'one');
    const waiting = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
    const { forgetting } = await db.transaction(async (tx) => {
      await tx.query('set local idle_in_transaction_session_timeout = 0');
      const ids = await store.deleteUser(tx, 'ana');
      // The erasure's cascade reaches the end of a chain before the traces.
      await tx.query('delete from prompt_ends');
      const forgetting = api.raw('DELETE', `${path}/${fact.id}`);
      await expect.poll(() => db.query(waiting)).toHaveLength(1);
      await tx.query('select from traces for update nowait');
      await eraseConversations(tx, ids);
      return { forgetting };
    });
    expect([(await forgetting).status, await stored()]).toEqual([204, []]);
  },
);
