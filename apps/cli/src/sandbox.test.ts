import { PersonaFile } from '@kith/contracts';
import { expect, test } from 'vitest';
import { forSandbox } from './sandbox.ts';

test('a sandbox plays a persona without voice notes and pictures, and says so', () => {
  const played = (media: object): unknown => {
    const file = PersonaFile.parse({ displayName: 'Mina', seed: 'A florist.', media });
    const { file: after, warnings } = forSandbox({ file, picture: null, warnings: [] });
    return [after.media, warnings.length];
  };
  expect(played({ voice: 'nova', pictures: true, reactions: true })).toEqual([{ reactions: true }, 1]);
  expect(played({})).toEqual([{}, 0]);
});

test('a character is played without its collections, and a warning names them', () => {
  const file = PersonaFile.parse({ displayName: 'Mina', seed: 'A florist.', collections: ['flowers', 'prices'] });
  expect(forSandbox({ file, picture: null, warnings: [] })).toMatchObject({
    file: { collections: [] },
    warnings: ['It is played without its collections: flowers, prices.'],
  });
});
