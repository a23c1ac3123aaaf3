import { MINUTE, SECOND } from '@kith/contracts';
import { attachmentsOf, startPerceiving, withFile } from '@kith/fixtures/perceiving';
import { withMediaModels } from '@kith/fixtures/sending';
import { useWorld } from '@kith/fixtures/world';
import { DatabaseUnavailable } from '@kith/store';
import { NEVER, speaking, voiceNote } from '@kith/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';

const world = useWorld();

/** Has the next query on a file's bytes lose its connection. Gives a function that tells whether one has. */
function cutNextFileQuery() {
  const query = world.db.query.bind(world.db);
  let wasCut = false;
  const spy = vi.spyOn(world.db, 'query').mockImplementation((text, ...rest) => {
    if (wasCut || !String(text).includes('file_parts')) return query(text, ...rest);
    wasCut = true;
    return Promise.reject(new DatabaseUnavailable(new Error('Connection terminated')));
  });
  onTestFinished(() => spy.mockRestore());
  return () => wasCut;
}

test('a recording is heard although the database was away while it was read', async () => {
  await startPerceiving(world);
  const receipt = await world.api.say(await world.api.persona(), '', await withFile(world, voiceNote('hello')));
  const wasCut = cutNextFileQuery();
  await world.pass(MINUTE);
  expect(wasCut()).toBe(true);
  expect(await attachmentsOf(world, receipt)).toMatchObject([{ perception: 'done', description: 'hello' }]);
});

async function expectVoiceNote() {
  world.model.scripts.reply = () => ({ messages: ['hello'], voiceNote: true });
  const { conversationId } = await world.api.say(await world.api.persona({ media: { voice: true } }), 'Say hello');
  await world.pass(MINUTE);
  const messages = await world.api.all(`/v1/conversations/${conversationId}/messages`);
  expect(messages.slice(1)).toMatchObject([{ text: 'hello', attachments: [{ type: 'audio' }] }]);
}

test('a voice note is sent although the database was away while it was stored', async () => {
  await withMediaModels(world);
  const wasCut = cutNextFileQuery();
  await expectVoiceNote();
  expect(wasCut()).toBe(true);
});

test("a voice note is sent although the database renewed its model's slot too late", async () => {
  await withMediaModels(world, { providers: { custom: { concurrency: 1 } } });
  world.model.scripts.speech = () => {
    world.model.scripts.speech = speaking();
    world.clock.set(world.clock.now() + 9 * SECOND);
    return NEVER;
  };
  await expectVoiceNote();
  expect(world.model.named('speech')).toHaveLength(2);
});
