import { iso, SECOND } from '@kith/contracts';
import { START, useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

async function chat(personaId, ...texts) {
  const receipts = [];
  for (const text of texts) receipts.push(await world.api.say(personaId, text));
  await world.pass(SECOND);
  return receipts.at(-1);
}

const draftOf = async ({ turnId }) =>
  (await world.api.get(`/v1/turns/${turnId}`)).trace.find(({ name }) => name === 'turn.drafted')?.data;
const textsOf = async (receipt) => (await draftOf(receipt)).history.map(({ text }) => text);

test("a draft has its prompt's messages, the new ones too, and none that came later", async () => {
  const personaId = await world.api.persona({ disclosure: 'message' });
  const first = await chat(personaId, 'one');
  const second = await chat(personaId, 'two', 'three');
  await chat(personaId, 'four');
  expect((await draftOf(first)).history).toEqual([{ id: first.id, author: 'user', text: 'one', at: iso(START) }]);
  expect(await textsOf(second)).toEqual(['one', 're: one', 'two', 'three']);
  expect(Object.keys(await draftOf(second)).filter((key) => key.startsWith('history'))).toEqual(['history']);
  const stored = await world.db.query('select entries from traces union all select content from prompt_parts');
  expect(JSON.stringify(stored)).not.toContain(first.id);
});

test('what a prompt had no room for is not in its history', async () => {
  await world.restart({ promptTokens: 2000 });
  world.model.scripts.reply = () => ({ messages: ['ok'] });
  const personaId = await world.api.persona({ memory: 'off' });
  const said = Array.from({ length: 9 }, (_, n) => `note-${n} ${'and so on '.repeat(n < 8 ? 30 : 300)}`);
  let last;
  for (const text of said) last = await chat(personaId, text);
  const notesIn = (text) => text.match(/note-\d/g);
  const shown = notesIn(world.model.named('reply').at(-1).prompt);
  expect(shown.length).toBeLessThan(5);
  expect(notesIn((await textsOf(last)).join())).toEqual(shown);
});

test('a message that is deleted, hidden or forgotten does not come back', async () => {
  const { api, db } = world;
  const personaId = await api.persona();
  const [first, second] = [await chat(personaId, 'apples'), await chat(personaId, 'bananas')];
  const third = await chat(personaId, 'cherries');
  await db.query('delete from messages where id = $1', [first.id]);
  await db.query('update messages set hidden = true where id = $1', [second.id]);
  expect(await textsOf(third)).toEqual(['re: apples', 're: bananas', 'cherries']);
  await api.delete(`/v1/conversations/${third.conversationId}/memories/${third.id}`);
  expect(await draftOf(third)).toBeUndefined();
  expect((await textsOf(await chat(personaId, 'dates'))).join()).not.toContain('cherries');
});

test('a trace that names no messages has no history', async () => {
  const receipt = await chat(await world.api.persona(), 'one');
  await world.db.query(String.raw`update traces set entries = regexp_replace(entries, '"historySeqs":\[\d+\],', '')`);
  await world.db.query(`update prompt_parts set content = content::jsonb - 'historySeqs'`);
  expect(await draftOf(receipt)).not.toHaveProperty('history');
});
