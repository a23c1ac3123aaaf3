import { exifWith, jpegWith, pngChunk, pngWith, webpWith } from '@kith/testkit';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { readCharacter } from './index.ts';

const json = (value) => Buffer.from(JSON.stringify(value));
const card = (data) =>
  json({ spec: 'chara_card_v3', data: { name: 'Odile Roy', description: 'A baker.', extensions: {}, ...data } });
const read = (data) => readCharacter(card(data));
const bytesOf = (picture) => picture && Buffer.from(picture);

test("each of a card's fields goes to the field that does its job", () => {
  const { file, warnings } = read({
    personality: ['Gruff.'],
    scenario: '<USER> is late.',
    first_mes: 'You are late, {{user}}.',
    alternate_greetings: ['', '{{// unused}}', 'Roll {{roll:d6}}.'],
    mes_example: '<START>\n{{user}}: hi\n{{char}}: what',
    system_prompt: '{{original}} Be brief.',
    post_history_instructions: 'No emoji.',
    creator_notes: 'For people.',
    extensions: { depth_prompt: { prompt: 'She is tired.', depth: '0' } },
  });
  expect(file).toMatchObject({
    seed: 'A baker.',
    hints: { personality: 'Gruff.' },
    greetings: ['You are late, {{user}}.', 'Roll {{roll:d6}}.'],
    examples: [{ user: 'hi', persona: ['what'] }],
    prompt: {
      scenario: '{{user}} is late.',
      manner: '{{original}} Be brief.',
      postHistory: 'No emoji.',
      note: { text: 'She is tired.', depth: 0 },
    },
  });
  expect([warnings, JSON.stringify(file).includes('For people')]).toEqual([[], false]);
});

test.each([
  ['<start>\r\n<USER>: a\r\n<BOT>: b\r\nc\r\n{{char}}: d', [{ user: 'a', persona: ['b\nc', 'd'] }]],
  ['{{char}}: a\n<START>\n{{char}}: b', [{ persona: ['a'] }, { persona: ['b'] }]],
  ['You: a\nYou: b\nOdile: c\nEND_OF_DIALOG', [{ user: 'a\nb', persona: ['c'] }]],
  [
    'Marc: a\nOdile Roy: Note: b\nMarc: c\n{{char}}： d',
    [
      { user: 'a', persona: ['Note: b'] },
      { user: 'c', persona: ['d'] },
    ],
  ],
  ['<START>\nJust a line.\n<START>', [{ persona: ['Just a line.'] }]],
  ['{{char}}: a{{// old\n{{user}}: b\n{{char}}: c}}', [{ persona: ['a'] }]],
])('the examples %j are read', (mes_example, examples) => {
  expect(read({ mes_example }).file.examples).toEqual(examples);
});

test.each([
  ['*waves* hi', 'roleplay'],
  ['oh hi *wipes her hands* come in', 'roleplay'],
  ['She looks up from the dough. "You are late."', 'roleplay'],
  ['“Late again,” she says.', 'roleplay'],
  ['{{char}} looks up from the dough.', 'roleplay'],
  ['that is *so* good, **really** good', undefined],
  ['he said "no" and left lol', undefined],
  ['{{char}} here! 2 * 3 * 4 is 24\n```\n*a b c*\n```', undefined],
])('the greeting %j makes the prose %s', (first_mes, prose) => {
  expect(read({ first_mes }).file.style.prose).toBe(prose);
});

const long = (length) => 'word '.repeat(length / 5 - 1).concat('end!!');

test.each([
  [{ description: long(7000) }, 'first 6000 characters in each prompt. The other 1000'],
  [{ description: long(120_000) }, 'description has 120000 characters, and was cut to 100000'],
  [{ name: '🙂'.repeat(300) }, 'name has 300 characters, and was cut to 256'],
  [{ system_prompt: long(9000) }, 'system prompt has 9000 characters, and was cut to 8000'],
  [{ post_history_instructions: long(9000) }, 'instructions has 9000 characters'],
  [{ first_mes: long(17_000) }, 'Greeting 1 has 17000 characters'],
  [{ alternate_greetings: Array(53).fill('hi') }, 'Greetings past the first 50 were left out: 3'],
  [{ mes_example: '<START>\nhi\n'.repeat(60) }, '50 examples or 16000 characters were left out: 10'],
  [{ mes_example: `{{char}}: ${long(5000)}\n`.repeat(6) }, 'were left out: 2'],
  [{ mes_example: '<START>a'.repeat(100_000) }, 'has 800000 characters, and only its start was read'],
  [{ mes_example: '{{char}}: a\n{{user}}: b' }, 'does not answer were left out: 1'],
  [{ extensions: { depth_prompt: { prompt: long(5000), depth: 999 } } }, 'so it is 100'],
  [{ character_book: { entries: [{ content: 'a', keys: Array(101).fill('k') }] } }, 'keys past the first 100'],
  [{ group_only_greetings: ['hi all'] }, 'group chats were left out: 1'],
  [{ scenario: 'It is {{time}}.' }, 'stay as text: {{time}}'],
])('case %# is imported with the warning %j', (data, words) => {
  expect(read(data).warnings.join('\n')).toContain(words);
});

test('what a personality or a scenario has too much becomes facts, and no cut breaks a macro', () => {
  const { file, warnings } = read({ personality: `${'a'.repeat(3996)}{{char}} hums.`, scenario: long(8005) });
  expect(file.hints.personality).toBe('a'.repeat(3996));
  expect(file.facts.map(({ text }) => text)).toEqual(['Odile Roy hums.', 'end!!']);
  expect(warnings).toHaveLength(2);
});

test('a nickname stands for the character in every text, and the name stays', () => {
  const character_book = { entries: [{ content: '{{char}} owes {{user}}.' }] };
  expect(read({ nickname: 'Dil', first_mes: 'Call me <bot>.', character_book }).file).toMatchObject({
    displayName: 'Odile Roy',
    greetings: ['Call me Dil.'],
    facts: [{ text: 'Dil owes {{user}}.' }],
  });
});

test('lore that is switched off is imported as disabled, and no decorator stays in a text', () => {
  const entries = [
    { content: '@@depth 4\r\n@@dont_activate\r\nSecret.', constant: true },
    { content: '@@risu_only 1\n@@@dont_activate\nSecret.' },
    { content: 'Secret.', enabled: 'false' },
    { content: 'Secret.', disable: true },
    { content: '@@activate\n  @@@depth 2\n\nAlways.{{hidden_key:Secret}}' },
  ];
  const { file, warnings } = read({ character_book: { entries } });
  expect(file.facts.slice(0, 4)).toMatchObject(Array(4).fill({ text: 'Secret.', disabled: true }));
  expect(file.facts.slice(4)).toEqual([{ text: 'Always.', topics: [], pinned: true }]);
  expect(warnings).toEqual([
    'Lorebook entries whose decorator @@depth is ignored: 1.',
    'Lorebook entries whose decorator @@risu_only is ignored: 1.',
  ]);
});

test('the icon named main is the picture, and the other assets are told of', () => {
  const assets = [
    { type: 'icon', name: 'other', uri: 'embeded://a.png' },
    { type: 'icon', name: 'main', uri: 'embeded://b.webp' },
    { type: 'emotion', name: 'joy', uri: 'embeded://a.png' },
  ];
  const files = { 'card.json': card({ assets }), 'a.png': pngWith(), 'b.webp': webpWith(exifWith('private')) };
  const { picture, warnings } = readCharacter(zipSync(files));
  expect(bytesOf(picture)).toEqual(webpWith());
  expect(warnings).toEqual(['A persona has one picture, so other assets were left out: 2 (icon, emotion).']);
});

test.each([
  [`data:image/png;base64,${pngWith().toString('base64')}`, pngWith(), undefined],
  ['ccdefault:', null, undefined],
  ['https://example.com/a.png', null, 'fetches nothing'],
  ['embeded://gone.png', null, 'is not in the file'],
  [`data:image/svg+xml;base64,${btoa('<svg/>')}`, null, 'is no PNG'],
])('the icon %s gives a picture or a warning', (uri, expected, words) => {
  const { picture, warnings } = read({ assets: [{ type: 'icon', name: 'main', uri }] });
  expect([bytesOf(picture), warnings]).toEqual([expected, words ? [expect.stringContaining(words)] : []]);
});

const ZOE = card({ name: 'Zoë' });
const ASCII = 'ASCII\0\0\0';
const exifAsText = (exif) =>
  `Raw profile type APP1\0\nexif\n  ${exif.length}\n${exif.toString('hex').replace(/.{72}/g, '$&\n')}\n`;

test.each([
  ['a WebP, as JSON', webpWith(exifWith(`${ASCII}${ZOE}\0`)), webpWith()],
  ['a WebP, with no encoding named', webpWith(exifWith(ZOE, { little: true })), webpWith()],
  ['a WebP, as decimals', webpWith(exifWith(`${ASCII}${[...ZOE]}`)), webpWith()],
  [
    'a WebP, in UTF-16',
    webpWith(exifWith(Buffer.concat([Buffer.from('UNICODE\0'), Buffer.from(`${ZOE}`, 'utf16le')]))),
    webpWith(),
  ],
  ['a JPEG, in base64', jpegWith(exifWith(ASCII + ZOE.toString('base64'))), jpegWith()],
  ['an archive behind a JPEG', Buffer.concat([jpegWith(), zipSync({ 'card.json': ZOE })]), jpegWith()],
  ["a PNG's EXIF text", pngWith(pngChunk('tEXt', exifAsText(exifWith(ZOE)))), pngWith()],
])('a card in %s is read, and its picture kept without it', (_, bytes, expected) => {
  const { file, picture, warnings } = readCharacter(bytes);
  expect([file.displayName, bytesOf(picture), warnings]).toEqual(['Zoë', expected, []]);
});

test('a PNG that is cut inside its picture gives its card, and a warning', () => {
  const [start, rest] = [pngWith().subarray(0, 33), pngWith().subarray(33, -16)];
  const cut = Buffer.concat([start, pngChunk('tEXt', `chara\0${ZOE.toString('base64')}`), rest]);
  expect(readCharacter(cut)).toMatchObject({ picture: null, warnings: [expect.stringContaining('cut off')] });
});

test("an Agnai file gives its persona, and never the creator's note", () => {
  const agnai = {
    kind: 'character',
    name: 'Odile',
    description: 'My first bot!',
    persona: { kind: 'wpp', attributes: { job: ['baker'], mind: ['gruff', 'fair'] } },
    greeting: 'Late.',
    alternateGreetings: ['Early.'],
    sampleChat: '{{user}}: hi\n{{char}}: what',
    scenario: 'Dawn.',
    systemPrompt: 'Be brief.',
    insert: { depth: 2, prompt: 'Tired.' },
    characterBook: {
      entries: [
        { entry: 'Rye.', keywords: ['bread'] },
        { entry: 'No.', enabled: false },
      ],
    },
  };
  const { file } = readCharacter(json(agnai));
  expect(file).toMatchObject({
    seed: 'job: baker\nmind: gruff, fair',
    greetings: ['Late.', 'Early.'],
    examples: [{ user: 'hi', persona: ['what'] }],
    prompt: { scenario: 'Dawn.', manner: 'Be brief.', note: { text: 'Tired.', depth: 2 } },
    facts: [
      { text: 'Rye.', keys: ['bread'] },
      { text: 'No.', disabled: true },
    ],
  });
  expect(JSON.stringify(file)).not.toContain('first bot');
  const persona = { kind: 'text', attributes: { text: ['A baker.'] } };
  expect(readCharacter(json({ ...agnai, persona })).file.seed).toBe('A baker.');
});

test('a text-generation-webui file is read, with the dialogue that ends its context', () => {
  const yaml = 'name: Odile\ngreeting: Late.\ncontext: |-\n  A baker.\n\n  {{user}}: hi\n  {{char}}: what\n';
  expect(readCharacter(Buffer.from(yaml))).toMatchObject({
    file: {
      displayName: 'Odile',
      seed: 'A baker.',
      greetings: ['Late.'],
      examples: [{ user: 'hi', persona: ['what'] }],
    },
    warnings: [],
  });
});

test("elizaOS's examples are told apart by their speakers", () => {
  const say = (name, text) => ({ name, content: { text } });
  const messageExamples = [
    [say('{{name1}}', 'hi'), say('Odile', 'what, {{user1}}'), say('{{agentName}}x', '')],
    [say('{{name1}}', 'yo'), say('{{name2}}', 'hm')],
  ];
  expect(readCharacter(json({ name: 'Odile', bio: 'A baker.', system: 'Bake.', messageExamples })).file).toMatchObject({
    examples: [
      { user: 'hi', persona: ['what, {{user}}'] },
      { user: 'yo', persona: ['hm'] },
    ],
    prompt: { manner: '{{original}}\nBake.' },
  });
});

const loreItems = [{ key: 'bread, rye', value: '{character} bakes rye.' }];
const FROM_BACKYARD = {
  displayName: 'Odile Roy',
  seed: 'Dil feeds {{user}}.',
  examples: [{ user: 'hi', persona: ['what'] }],
  prompt: { scenario: 'Dawn.', manner: 'Be brief.' },
  facts: [{ text: 'Dil bakes rye.', keys: ['bread', 'rye'] }],
};

test("Backyard's PNG is read", () => {
  const character = {
    ...{
      aiName: 'Dil',
      aiDisplayName: 'Odile Roy',
      aiPersona: '{character} feeds {user}.',
      scenario: 'Dawn.',
      loreItems,
    },
    ...{ basePrompt: 'Be brief.', firstMessage: 'Late.', customDialogue: '#{user}: hi\n#{character}: what' },
  };
  const exif = exifWith(ASCII + json({ character, version: 4 }).toString('base64'));
  const { file, picture } = readCharacter(pngWith(pngChunk('eXIf', exif)));
  expect(file).toMatchObject({ ...FROM_BACKYARD, greetings: ['Late.'] });
  expect(bytesOf(picture)).toEqual(pngWith());
});

const BYAF = {
  'manifest.json': json({
    characters: ['characters/c/character.json'],
    scenarios: ['scenarios/1.json', 'scenarios/2.json'],
  }),
  'characters/c/character.json': json({
    ...{ name: 'Dil', displayName: 'Odile Roy', persona: '{character} feeds {user}.', loreItems },
    images: [{ path: 'images/a.jpg' }],
  }),
  'characters/c/images/a.jpg': jpegWith(),
  'scenarios/1.json': json({
    ...{ narrative: 'Dawn.', formattingInstructions: 'Be brief.', firstMessages: [{ text: 'Late.' }] },
    exampleMessages: [{ text: '#{user}: hi' }, { text: 'what' }],
    messages: [{ type: 'human', text: 'My secret.' }],
  }),
  'scenarios/2.json': json({ narrative: 'Dusk.', firstMessages: [{ text: 'Closed.' }] }),
};

test.each([
  ['at its root', BYAF],
  ['in a folder', { odile: BYAF }],
])("Backyard's archive is read %s, without its chats", (_, files) => {
  const { file, picture, warnings } = readCharacter(zipSync(files));
  expect(file).toMatchObject({ ...FROM_BACKYARD, greetings: ['Late.', 'Closed.'] });
  expect(bytesOf(picture)).toEqual(jpegWith());
  expect(warnings.join()).toMatch(/only their greetings: 1.*past chats were left out: 1/);
});

test.each([
  ['a package.json', json({ name: 'a', version: '1.0.0', description: 'A tool.' }), 'no Character Card'],
  ['a Helm chart', Buffer.from('apiVersion: v2\nname: a\ndescription: A chart.'), 'no Character Card'],
  ["an API's answer", json({ data: { id: 1, name: 'a', description: 'b' } }), 'no Character Card'],
  ['a lorebook', json({ spec: 'lorebook_v3', data: { description: 'a', entries: [] } }), 'no Character Card'],
  ['a build setting', Buffer.from('name: a\ncontext: .\ndockerfile: b'), 'no Character Card'],
  ['a photo', jpegWith(exifWith(`${ASCII}Screenshot`)), 'the JPEG has no card'],
  ['a WebP that is cut off', webpWith(exifWith(ZOE)).subarray(0, -9), 'the WebP is cut off'],
  ['a GIF', Buffer.from('GIF89a\xff', 'latin1'), 'only a PNG, a WebP or a JPEG'],
  ["a browser's extension", zipSync({ 'manifest.json': json({ name: 'a' }) }), 'names no character'],
  ['an archive that lacks its character', zipSync({ 'manifest.json': BYAF['manifest.json'] }), 'lacks "characters/c'],
])('%s is refused', (_, bytes, words) => {
  expect(() => readCharacter(bytes)).toThrow(words);
});
