import { crc32 } from 'node:zlib';
import { PersonaFile } from '@kith/contracts';
import { pngWith, webpWith } from '@kith/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCharacter, writeCharacter } from './index.ts';

const FILE = PersonaFile.parse({
  displayName: 'Zoë',
  seed: '{{char}} bakes.{{// mine}}',
  biography: 'Born in Lyon.',
  hints: { personality: ['gruff', 'fair'], likes: 'rye' },
  style: { description: 'Terse.', speed: 2 },
  examples: [{ user: 'hi', persona: ['what', 'busy'] }, { persona: ['up?'] }],
  greetings: ['Late.', 'Early.'],
  prompt: {
    manner: '{{original}} Short.',
    scenario: 'Dawn.',
    note: { text: 'Tired.', depth: 2 },
    postHistory: 'No emoji.',
  },
  timezone: 'Europe/Paris',
  facts: ['Her oven is old.', { text: 'She has a cat.', topics: ['cat'], pinned: true, clientId: 'cat' }],
});

const cardOf = (file) => JSON.parse(Buffer.from(writeCharacter(file, 'card')).toString());

function afterEdit(edit, { file = FILE, overrides } = {}) {
  const card = cardOf(file);
  edit(card.data);
  return readCharacter(Buffer.from(JSON.stringify(card)), overrides);
}

test("another app finds the whole character in the card's own fields", () => {
  expect(cardOf(FILE)).toMatchObject({
    spec: 'chara_card_v3',
    spec_version: '3.0',
    data: {
      name: 'Zoë',
      description: '{{char}} bakes.{{// mine}}\n\nBorn in Lyon.\n\nLikes: rye\n\nHow {{char}} writes: Terse.',
      personality: 'gruff, fair',
      first_mes: 'Late.',
      alternate_greetings: ['Early.'],
      mes_example: '<START>\n{{user}}: hi\n{{char}}: what\n{{char}}: busy\n<START>\n{{char}}: up?',
      character_book: {
        entries: [
          { content: 'Her oven is old.', keys: expect.arrayContaining(['oven']), constant: false },
          { keys: ['cat'], constant: true },
        ],
      },
    },
  });
  const { file } = afterEdit((data) => delete data.extensions.kith);
  expect([file.prompt, file.examples]).toEqual([FILE.prompt, FILE.examples]);
});

test.each(['card', 'png'])('any persona comes back the same from its %s', (format) => {
  const unit = fc.constantFrom(
    'a',
    ' ',
    '\n',
    '\r',
    '🙂',
    '\u2028',
    '<START>',
    '{{user}}:',
    '{{//',
    '}}',
    '@@dont_activate',
  );
  const text = fc.string({ unit, maxLength: 8 }).filter((each) => each.trim() !== '');
  const property = fc.property(text, text, (one, other) => {
    const facts = [one, other, one].map((each) => ({ text: each, topics: [], pinned: false }));
    const examples = [{ user: one, persona: [other] }];
    const file = { ...FILE, displayName: one, seed: other, greetings: [one, other], examples, facts };
    expect(readCharacter(writeCharacter(file, format))).toEqual({ file, picture: null, warnings: [] });
  });
  fc.assert(property, { seed: 5, numRuns: 50 });
});

test("a PNG has a V2 and a V3 card with sound checksums, inside the persona's picture if that is a PNG", () => {
  const png = Buffer.from(writeCharacter(FILE, 'png', pngWith()));
  const specs = [];
  for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at)) {
    const body = png.subarray(at + 4, at + 8 + png.readUInt32BE(at));
    expect(png.readUInt32BE(at + 4 + body.length)).toBe(crc32(body));
    const [head, text] = body.toString().split('\0');
    if (head.startsWith('tEXt')) specs.push(`${head} ${JSON.parse(Buffer.from(text, 'base64').toString()).spec}`);
  }
  expect(specs).toEqual(['tEXtchara chara_card_v2', 'tEXtccv3 chara_card_v3']);
  expect(Buffer.from(readCharacter(png).picture)).toEqual(pngWith());
  expect(writeCharacter(FILE, 'png', webpWith())).toEqual(writeCharacter(FILE, 'png'));
});

test.each([
  ['its name', (data) => Object.assign(data, { name: 'Odile' }), { displayName: 'Odile' }],
  ['its greetings', (data) => data.alternate_greetings.pop(), { greetings: ['Late.'] }],
  ['its examples', (data) => Object.assign(data, { mes_example: '' }), { examples: [] }],
  ['its personality', (data) => Object.assign(data, { personality: '' }), { hints: { likes: 'rye' } }],
  ['its note', (data) => delete data.extensions.depth_prompt, { prompt: { ...FILE.prompt, note: undefined } }],
  [
    'its seed',
    (data) => Object.assign(data, { description: `Old. ${data.description}` }),
    { seed: 'Old. {{char}} bakes.' },
  ],
  [
    'its whole description',
    (data) => Object.assign(data, { description: 'A smith.' }),
    { seed: 'A smith.', biography: null, hints: { personality: ['gruff', 'fair'] }, style: { speed: 2 } },
  ],
  [
    'its lore',
    ({ character_book: { entries } }) => {
      entries[0].enabled = false;
      entries.push({ keys: ['dog'], content: '{{char}} has a dog.' });
    },
    {
      facts: [
        FILE.facts[1],
        { ...FILE.facts[0], keys: ['oven', 'Her', 'old', 'is'], disabled: true },
        { text: 'Zoë has a dog.', topics: [], keys: ['dog'], pinned: false },
      ],
    },
  ],
])("another app's edit of %s wins, and the rest stays", (_, edit, changes) => {
  const { file, warnings } = afterEdit(edit);
  expect(file).toEqual({ ...FILE, ...changes });
  expect(warnings[0]).toContain('Another app has edited');
});

test('settings that no other app shows are named in a warning', () => {
  const file = PersonaFile.parse({
    ...FILE,
    id: 'zoe',
    models: { conversation: 'big' },
    budget: { tokens: 5 },
    disclosure: 'host',
  });
  expect(afterEdit(() => {}, { file })).toMatchObject({
    file,
    warnings: [expect.stringContaining('sets `id`, `models`, `budget`, `disclosure`.')],
  });
  expect(afterEdit(() => {}, { file, overrides: { id: 'mine' } }).warnings[0]).not.toContain('`id`');
});

test('an extension that cannot be read is left out with a warning', () => {
  const { file, warnings } = afterEdit((data) => Object.assign(data.extensions.kith, { kith: 2 }));
  expect([file.greetings, file.timezone]).toEqual([FILE.greetings, 'UTC']);
  expect(warnings).toEqual([expect.stringContaining('Upgrade Kith')]);
});

test('a card that could not be read back is not written', () => {
  const facts = Array(700).fill({ text: 'a'.repeat(16_000), topics: ['a'], pinned: false });
  expect(() => writeCharacter({ ...FILE, facts }, 'card')).toThrow('more than 20 MB');
});

test("a nickname and the talkativeness go into the card's own fields, and come back from them", () => {
  const inRooms = { nicknames: ['Zo', 'Chef'], keywords: ['rye'], talkativeness: 0 };
  const file = { ...FILE, inRooms };
  const after = (edit) => afterEdit(edit, { file });
  expect(cardOf(file).data).toMatchObject({ nickname: 'Zo', extensions: { talkativeness: 0 } });
  expect(after(() => {})).toMatchObject({ file, warnings: [] });
  expect(after((data) => delete data.nickname)).toMatchObject({ file, warnings: [] });
  expect(after((data) => delete data.extensions.kith).file.inRooms).toEqual({ nicknames: ['Zo'], talkativeness: 0 });
  expect(after((data) => (data.nickname = 'Z')).file.inRooms).toEqual({ ...inRooms, nicknames: ['Z', 'Chef'] });
  expect(after((data) => (data.extensions.talkativeness = '0.85')).file).toEqual({
    ...file,
    inRooms: { ...inRooms, talkativeness: 0.85 },
  });
});

test('the talkativeness that SillyTavern writes into every card is no edit, and a faulty one is told', () => {
  expect(afterEdit((data) => (data.extensions.talkativeness = '0.5'))).toMatchObject({ file: FILE, warnings: [] });
  const { file, warnings } = afterEdit((data) => (data.extensions = { talkativeness: 'very' }));
  expect([file.inRooms, warnings]).toEqual([{}, [expect.stringContaining('talkativeness is no number')]]);
});
