import { expect, test } from 'vitest';
import { readStory } from './file.ts';

const YAML = 'beats:\n  - id: 문\n    text: Olá\n  - id: b\n    after: 문\n    wait: 1h 30m\n';
const STORY = {
  beats: [
    { id: '문', text: 'Olá' },
    { id: 'b', after: '문', wait: '1h 30m' },
  ],
};

test.each([
  ['YAML', Buffer.from(YAML)],
  ['JSON', Buffer.from(JSON.stringify(STORY))],
  ['UTF-16 with CRLF', Buffer.from(`\ufeff${YAML.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['no-break spaces', Buffer.from(YAML.replaceAll('  ', '\u00a0\u00a0'))],
])('a story is read from %s', (_, bytes) => {
  expect(readStory(bytes)).toEqual(STORY);
});

const many = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join(', ');

test.each([
  ['[{id: a, after: c}, {id: b, after: a}, {id: c, afterAny: b}]', 'cycle: a after c after b after a'],
  ['[{id: a, otherwise: a}]', 'cycle: a after a'],
  ['[{id: a, after: z}]', 'beats.0.after: There is no beat "z" (in the beat "a")'],
  ['[{id: a}, {id: a}]', 'beats.1.id: An earlier beat has this id'],
  ['[{id: a, text: x, set: {}}]', 'this has text and set'],
  ['[{id: a, timeout: 5m}]', 'Needs an until'],
  ['[{id: a, wait: soon}]', 'such as 30s, 5m, 1h 30m or 2d, or a number of seconds (in the beat "a")'],
  ['[{id: a, wait: 400d}]', 'the limit is 366 days'],
  ['[{id: a, when: {state: x, matches: y}}]', 'when.matches: Unknown field. The operators are is,'],
  ['[{id: a, when: {state: x}}]', 'Needs an operator'],
  ['[{id: a, when: "state.x > 1"}]', 'expected object'],
  ['[{id: a, action: x}, {id: b, when: {result: a.x, is: 1}}]', '"a" is not an action beat that this one comes after'],
  ['[{id: a}, {id: b, after: a, until: {status: a, is: denied}}]', '"a" is not an action beat'],
  ['[{id: a, action: x}, {id: b, after: a, when: {status: a, is: ok}}]', 'with succeeded, failed'],
  ['\n  - id: a\n    text: He said: no\n', 'at line 3'],
  [`[${'1,'.repeat(100_000)}]`, 'more than 30000 keys, values and marks'],
  ['&all [*all]', 'Too many'],
  [`[${many(201, (at) => `{id: b${at}}`)}]`, 'the limit is 200 beats'],
  [`[{id: a, when: {any: [${many(51, () => '{state: x, is: 1}')}]}}]`, 'the limit is 50 comparisons'],
  [`[{id: a, when: ${'{not: '.repeat(40)}{}${'}'.repeat(40)}}]`, 'Too deep'],
  [`[] # ${'x'.repeat(262_144)}`, 'too large'],
])('fault %# is refused by its cause', (beats, words) => {
  expect(() => readStory(Buffer.from(`beats: ${beats}`))).toThrow(words);
});
