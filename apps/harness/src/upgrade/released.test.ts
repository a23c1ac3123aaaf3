// What a release stored must open and go on in every later one. `RECORD=1` adds an export of a schema that has none yet.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { DAY } from '@kith/contracts';
import { MIGRATION_TOOLS } from '@kith/engine';
import { Stage, say, use } from '@kith/fixtures/acting';
import { useWorld } from '@kith/fixtures/world';
import { createDatabase, exportDatabase, importDatabase, inspectDatabase, openEmbedded } from '@kith/store';
import { Raw } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';

const world = useWorld();
const FOLDER = new URL('../../released/', import.meta.url);

/** Leaves a fact, a call that waits, a reminder, a cursor, and a turn that is in the middle of its reply. */
async function record() {
  const { api } = world;
  const stage = await new Stage(world).set({ approval: 'operator', url: 'https://app.example/book' });
  await api.put('/v1/personas/mina/actions/set_reminder', {});
  await api.put('/v1/personas/mina/cursors/reader', { cursor: '1' });
  const reminder = use('set_reminder', { about: 'the oven', inMinutes: 60 });
  await stage.chat('/remember My parrot is Kiwi', use('book', { people: 2 }), reminder, say('Noted.'));
  await api.patch('/v1/personas/mina', { pace: 'brisk' });
  await stage.post('and?', say('One.', 'Two.'));
  await world.step('recall', 'draft', 'send');
  const parts = [];
  await exportDatabase(
    world.db,
    async (lines) => void parts.push(lines),
    () => {},
  );
  const text = parts.join('');
  const { schema } = JSON.parse(text.slice(0, text.indexOf('\n')));
  writeFileSync(new URL(`schema-${schema}.gz`, FOLDER), gzipSync(text), { flag: 'wx' });
}

if (process.env.RECORD) test('an export is recorded', () => expect(record()).resolves.toBeUndefined());

test.each(readdirSync(FOLDER).filter((file) => file.startsWith('schema-')))(
  '%s opens, and its waiting work is done',
  async (file) => {
    const usual = world.db;
    world.db = createDatabase(await openEmbedded());
    onTestFinished(async () => {
      await world.db.close();
      world.db = usual;
    });
    await importDatabase(
      world.db,
      gunzipSync(readFileSync(new URL(file, FOLDER)))
        .toString()
        .split('\n'),
      () => {},
      MIGRATION_TOOLS,
    );
    expect(await inspectDatabase(world.db)).toMatchObject({ pending: 0 });
    await world.restart();
    const { api, model, receiver } = world;
    model.scripts.reply = () => say();
    receiver.respond = () => new Raw(200);
    const settings = { description: 'd', parameters: { type: 'object' }, url: receiver.url };
    receiver.secret = (await api.put('/v1/personas/mina/actions/book', settings)).secret;
    const [{ id, conversationId }] = await api.all('/v1/action-calls?status=waiting');
    await api.post(`/v1/action-calls/${id}/decision`, { approve: true });
    await world.pass(DAY);

    expect(await api.bubbles(conversationId)).toEqual(['Noted.', 'One.', 'Two.', 'Done.', 'Reminder: the oven']);
    expect((await api.all(`/v1/conversations/${conversationId}/memories?query=parrots`))[0].kind).toBe('fact');
    expect(await api.get('/v1/personas/mina/cursors/reader')).toMatchObject({ cursor: '1' });
  },
);
