import { expect, test } from 'vitest';
import { REPLY_SAMPLE } from '../samples.ts';
import { replyPrompt } from './prompt.ts';

const scene = REPLY_SAMPLE.input;
const noteOf = (change) =>
  JSON.parse(
    replyPrompt({ ...scene, ...change })
      .at(-1)
      .content.split('\n')
      .at(-1),
  ).yourNextReply;

/** Makes a history of replies, each after a message of the user. */
const after = (...replies) => ({
  history: replies
    .flatMap((texts) => [['user', 'so?'], ...texts.map((text) => ['persona', text])])
    .map(([author, text], index) => ({ author, text, seq: index - 100, at: 0, attachments: [] })),
});

test.each([
  ['a first reply', after(), false],
  ['a question just asked', after(['ok'], ['ok'], ['and you?']), false],
  ['a question in full width', after(['ok'], ['ok'], ['你呢？', 'hm']), false],
  ['one reply of three bubbles since a question', after(['you?', 'hm'], ['a', 'b', 'c']), false],
  ['two replies since a question', after(['you?'], ['a'], ['b']), true],
  ['an action on offer', { actions: [{ name: 'book', description: 'Books.', parameters: {} }] }, true],
])('whether the last note allows a question: %s', (_, change, allowed) => {
  expect(noteOf(change)).toContain('short texts');
  expect(noteOf(change).includes('Only statements')).toBe(!allowed);
});

test.each([
  { prose: 'roleplay' },
  { bubbles: 'message' },
  { rules: ['End with a question.'] },
  { prompt: { manner: 'Write letters.' } },
  { prompt: { postHistory: 'Quiz the user.' } },
])("the note gives way to the operator's %j", (voice) => {
  expect(noteOf({ persona: { ...scene.persona, ...voice } })).toBeUndefined();
});

test('a user in crisis gets no advice to be brief', () => {
  expect(noteOf({ crisis: true })).toBeUndefined();
});

const saying = (text) => ({ pending: [{ ...scene.pending[0], text }] });

test('a long message gets no advice to be brief', () => {
  expect(noteOf(saying('so much happened '.repeat(20)))).toBeUndefined();
});

test.each([
  ['wait, is this a bot', true],
  ['ты ИИ?', true],
  ['你是机器人吗', true],
  ['both of them said it again', false],
  ['я в России', false],
])('whether the rules on honesty come last after: %s', (text, last) => {
  const lastLine = replyPrompt({ ...scene, ...saying(text) })
    .at(-1)
    .content.split('\n')
    .at(-1);
  expect(lastLine.includes('Never deny being an AI')).toBe(last);
});
