import { NewMessage } from '@kith/contracts';
import { useWorld } from '@kith/fixtures/world';
import { expect, onTestFinished, test } from 'vitest';
import { acceptMessage } from '../index.ts';

const world = useWorld({ pristine: true });

const TEXTS = ['plain', 'NULL', '{"a", \\ }', "it's $1", '고양이 🐈', 'x'.repeat(16_000)];

/** Hands all of the messages in within one tick, to conversations that exist. Gives each receipt or error. */
async function atOnce(personaId, messages) {
  for (const { userId } of messages) await world.api.post('/v1/conversations', { personaId, userId });
  const accept = (message) => acceptMessage(world.engine, NewMessage.parse({ personaId, ...message }));
  return Promise.all(
    messages.map((message) =>
      accept(message).then(
        ({ value }) => value,
        (error) => error,
      ),
    ),
  );
}

const commitsOf = async (table) => (await world.db.query(`select distinct xmin::text from ${table}`)).length;

test('turns that share their transactions each get their own words, memories and webhook', async () => {
  const { api, receiver, model } = world;
  await api.subscribe(receiver, { events: ['message.sent', 'turn.completed'] });
  const personaId = await api.persona();
  await world.pass();
  model.scripts.reply = ({ pending, prompt }) => ({
    messages: [`${pending[0].slice(0, 20)} ${prompt.match(/secret\d/g)}`],
  });
  for (const n of TEXTS.keys()) {
    const { id } = await api.post('/v1/conversations', { personaId, userId: `u${n}` });
    await api.post(`/v1/conversations/${id}/memories`, { text: `secret${n}` });
  }
  const receipts = await atOnce(
    personaId,
    TEXTS.map((text, n) => ({ userId: `u${n}`, text })),
  );
  expect(await commitsOf('messages')).toBe(1);
  await world.together('recall');
  expect(await commitsOf('turns')).toBe(1);
  await world.together('draft', 'deliver');

  for (const [n, { id, conversationId }] of receipts.entries()) {
    expect(receiver.of(conversationId).map(({ data }) => data.text ?? data.messageIds)).toEqual([
      `${TEXTS[n].slice(0, 20)} secret${n}`,
      [id],
    ]);
    expect((await api.all(`/v1/conversations/${conversationId}/messages`))[0].text).toBe(TEXTS[n]);
  }
  expect(await world.db.query("select from steps where kind <> 'sleep'")).toEqual([]);
});

test('each member of a shared transaction gets its own next steps', async () => {
  await world.api.subscribe(world.receiver);
  const personaId = await world.api.persona({ memory: 'off' });
  const users = ['ana', 'ben', 'cy'];
  for (const userId of users) await world.api.post('/v1/conversations', { personaId, userId });
  const accepted = await Promise.all(
    users.map((userId) => acceptMessage(world.engine, NewMessage.parse({ personaId, userId, text: 'hi' }))),
  );
  for (const { value, due } of accepted)
    expect(due.map(({ kind, subject }) => [kind, subject.split('.').at(-1)])).toEqual([
      ['recall', value.conversationId],
      ['deliver', value.conversationId],
    ]);
});

test('two messages of one conversation that arrive together join one turn, and a repeat stays one message', async () => {
  const personaId = await world.api.persona();
  const [first, second, repeat] = await atOnce(personaId, [
    { userId: 'ana', text: 'a', clientId: '1' },
    { userId: 'ana', text: 'b' },
    { userId: 'ana', text: 'a', clientId: '1' },
  ]);
  await world.pass();
  expect([second.turnId, repeat.id]).toEqual([first.turnId, first.id]);
  expect(await world.api.bubbles(first.conversationId)).toEqual(['re: a + b']);
});

test('a message that is refused, or whose write fails, takes no other with it', async () => {
  const { api, db } = world;
  const personaId = await api.persona();
  await api.say(personaId, 'before', { clientId: 'taken' });
  await db.query("alter table messages add constraint planted check (text <> 'poison')");
  onTestFinished(() => db.query('alter table messages drop constraint planted'));
  const refused = { userId: 'ana', text: 'other', clientId: 'taken' };
  for (const [fault, code] of [
    [refused, 'client_id_conflict'],
    [{ userId: 'ana', text: 'poison' }, '23514'],
  ]) {
    const answers = await atOnce(personaId, [{ userId: 'ben', text: code }, fault, { userId: 'cy', text: code }]);
    expect(answers.map((answer) => answer.code)).toEqual([undefined, code, undefined]);
    expect(await db.query('select from messages where text = $1', [code])).toHaveLength(2);
  }
});

test('a transaction whose deferred statement fails commits nothing', async () => {
  const failing = world.db.transaction(async (tx) => {
    await tx.query('update fleet set paused = true');
    tx.defer(tx.query('select 1 / 0'));
  });
  await expect(failing).rejects.toMatchObject({ code: '22012' });
  expect((await world.api.get('/v1/fleet')).paused).toBe(false);
});

test("prepared statements outlive another process's migration", async () => {
  const personaId = await world.api.persona();
  await world.api.get(`/v1/personas/${personaId}`);
  await world.db.query('alter table personas add column later text');
  onTestFinished(() => world.db.query('alter table personas drop column later'));
  expect((await world.api.get(`/v1/personas/${personaId}`)).id).toBe(personaId);
});
