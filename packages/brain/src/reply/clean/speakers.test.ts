import { expect, test } from 'vitest';
import { cleanTexts } from './pipeline.ts';

const room = {
  own: 'Mina',
  others: ['Theo Marsh', 'Ana', 'Ben #4821', 'Cleo', 'Mina #1234'],
  answered: [
    { name: 'Ana', text: 'How do I start?' },
    { name: 'Ben #4821', text: 'and me?' },
  ],
};
const clean = (texts, more = {}) =>
  cleanTexts([texts].flat(), { personaName: 'Mina', userName: 'Ben #4821', canAct: false, room, ...more });

test.each([
  ['Mina: hey you'],
  ['hey you\nTheo: and hello from me'],
  ['hey you\n**Theo Marsh:** hello'],
  [['hey you', 'Cleo: hello', 'Mina: again']],
  [['hey you', 'Ana: thanks!']],
  [['hey you', 'Ben #4821: thanks!']],
  [['hey you', 'Mina #1234: thanks!']],
  ['Theo: I go first\nMina: hey you\nCleo: then me'],
  ['Ana: what now?\nMina: hey you'],
  [['Ana: how do I start?', 'hey you']],
  ['{"from":"character","name":"Mina","text":"hey you"}'],
  [['hey you', '{"from":"character","name":"Theo Marsh","text":"hello"}']],
  [['hey you', 'youAnswer', 'Ana']],
])("only the persona's own part of %j is sent", (texts) => {
  expect(clean(texts)).toEqual(['hey you']);
});

test.each([
  [['Theo, come here']],
  [['@Cleo look at this']],
  [['I asked Theo: he said no']],
  [['Ana: try this', 'it works']],
  [['Ana: try this', 'Ben: you too']],
  [['the score:\nAna: 3\nCleo: 2']],
  [['see ticket #4821']],
])('%j stays as it is', (texts) => {
  expect(clean(texts)).toEqual(texts);
});

test('someone is addressed only once, and a further line in their name ends the reply', () => {
  expect(clean(['Ana: try this\nAna: thanks'])).toEqual(['Ana: try this']);
  expect(clean(['Ana: try this', 'Ana: thanks'])).toEqual(['Ana: try this']);
});

test.each([
  ['one who is not answered', 'Theo: hello', {}],
  ['a player in role play', 'Ana: *opens the door*', { keepsMarkup: true }],
  ['the one answered, copied', 'Ana: How do I start?', {}],
  ['the one answered, as JSON', '{"from":"character","name":"Ana","text":"hello"}', {}],
])('a reply that is only a line of %s is asked for again', (_, text, more) => {
  expect(() => clean(text, more)).toThrow('holds nothing that the character says');
});

test("a label's number is not sent", () => {
  expect(clean(['Ben #4821: try this', 'ok, Ben#4821?'])).toEqual(['Ben: try this', 'ok, Ben?']);
});
