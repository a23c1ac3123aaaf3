import { randomBytes } from 'node:crypto';
import { HOUR, PersonaFile } from '@kith/contracts';
import { useWorld } from '@kith/fixtures/world';
import { expect, onTestFinished, test } from 'vitest';
import { getImage, importPersona } from '../index.ts';

const world = useWorld();

const file = PersonaFile.parse({ kith: 1, id: 'mina', displayName: 'Mina', seed: 'A florist.', routine: [] });
const importWith = (picture) => importPersona(world.engine, { file, picture, warnings: [] });
const parts = async () => (await world.db.query('select from image_parts')).length;

test.each([
  [2 ** 20, 0],
  [2 ** 20 + 1, 1],
  [3.5 * 2 ** 20, 3],
])('a picture of %i bytes has %i further parts, is read back whole, and goes with its persona', async (size, count) => {
  const picture = randomBytes(size);
  await importWith(picture);
  await world.pass(2 * HOUR);
  expect(await parts()).toBe(count);
  expect(picture.equals((await getImage(world.engine, 'mina')).bytes)).toBe(true);
  await world.api.delete('/v1/personas/mina');
  expect(await parts()).toBe(0);
});

test('an import that fails inside its picture makes no persona, and the stored parts are erased', async () => {
  await world.db.query('alter table image_parts add constraint trap check (number < 3)');
  onTestFinished(() => world.db.query('alter table image_parts drop constraint trap'));
  await expect(importWith(randomBytes(5 * 2 ** 20))).rejects.toThrow('trap');
  expect([await world.api.all('/v1/personas'), await parts()]).toEqual([[], 2]);
  await world.pass(2 * HOUR);
  expect(await parts()).toBe(0);
});

test('the erasing of a failed import goes on after it has used up its attempts', async () => {
  await world.db.query("insert into image_parts values ('per_lost', 1, 'a')");
  await world.db.query(
    "insert into steps (kind, subject, due_at, lane, attempts) values ('prepare', 'per_lost', 0, 'background', 99)",
  );
  await world.pass(2 * HOUR);
  expect([await parts(), await world.pending('prepare')]).toEqual([0, undefined]);
});
