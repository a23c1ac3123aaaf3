import { expect, test } from 'vitest';
import { labelsFor } from '../labels.ts';
import { reviewTask } from '../review.ts';
import { REPLY_SAMPLE } from '../samples.ts';
import { replyPrompt } from './prompt.ts';
import { skimBeyond } from './shrink.ts';
import { replyTask } from './task.ts';

const direct = REPLY_SAMPLE.input;
const CAST = [
  { id: 'me', name: direct.persona.displayName },
  { id: 'theo', name: 'Theo' },
];
const [ANA, BEN] = ['Ana', 'Ben'].map((name) => ({ userId: `${name}-id`, personaId: null, name }));
const [ME, THEO] = CAST.map(({ id, name }) => ({ userId: null, personaId: id, name }));

const line = (seq, { name, ...ids }, text) => ({
  ...ids,
  author: ids.userId ? 'user' : 'persona',
  speakerName: name,
  seq,
  text,
  at: direct.now,
  attachments: [],
});
const memory = (kind, speaker, text, stage = 'contextual') => {
  const about = speaker.userId ? 'user' : 'persona';
  return { id: text, kind, about, speaker, text, at: direct.now, score: 1, stage };
};
const labels = labelsFor(CAST, [line(0, ANA, ''), line(0, BEN, '')]);
const room = { name: null, personaId: 'me', castIds: ['me', 'theo'], labels, atRisk: [] };
const sceneOf = (more) => ({ ...direct, room, memories: [], history: [], pending: [line(9, ANA, 'hi')], ...more });

/** Merges the fields of all that Kith itself says in a prompt. */
const toldIn = (prompt) =>
  Object.assign(
    {},
    ...prompt
      .flatMap(({ content }) => content.split('\n'))
      .flatMap((text) => (text.startsWith('{"from":"kith"') ? JSON.parse(text) : [])),
  );

test("each memory says whose it is, and another persona's is not the persona's own", () => {
  const memories = [
    memory('fact', ANA, 'Has a cat.', 'pinned'),
    memory('fact', THEO, 'Lost the key.'),
    memory('fact', ME, 'Found the key.'),
    ...[BEN, THEO, ME].map((speaker) => memory('message', speaker, 'long ago')),
  ];
  expect(toldIn(replyPrompt(sceneOf({ memories })))).toMatchObject({
    youAlwaysRememberAboutTheOthers: [{ about: 'Ana', fact: expect.stringContaining('Has a cat.') }],
    youRememberAboutTheOthers: [{ about: 'Theo', fact: expect.stringContaining('Lost the key.') }],
    youRememberAboutYourself: [expect.stringContaining('Found the key.')],
    earlierMessagesThatComeToMind: [{ by: 'user', name: 'Ben' }, { by: 'character', name: 'Theo' }, { by: 'you' }],
  });
});

test('a direct chat is told in which room a recalled line was written', () => {
  const memories = [{ ...memory('message', ANA, 'I moved'), room: 'The inn' }];
  expect(toldIn(replyPrompt({ ...direct, memories })).earlierMessagesThatComeToMind).toEqual([
    { by: 'user', inGroupChat: 'The inn', at: expect.any(String), text: 'I moved' },
  ]);
});

test('a skimmed line keeps its writer', () => {
  const pending = [line(1, BEN, 'first'), line(2, THEO, 'second'), line(3, ANA, 'x'.repeat(50))];
  expect(toldIn(replyPrompt(skimBeyond(sceneOf({ pending }), 50))).olderLinesToAnswerInShort).toEqual([
    { name: 'Ben', text: 'first' },
    { name: 'Theo', text: 'second' },
  ]);
});

test("another persona's question does not keep this one from asking", () => {
  const history = [ANA, ME, THEO, ME].map((who, n) => line(n, who, 'so')).concat(line(5, THEO, 'and you?'));
  expect(toldIn(replyPrompt(sceneOf({ history }))).yourNextReply).not.toContain('Only statements');
  expect(toldIn(replyPrompt(sceneOf({ history: history.slice(2) }))).yourNextReply).toContain('Only statements');
});

test('a review sees the lines in order, with their writers and the marks', () => {
  const scene = sceneOf({ history: [line(2, THEO, 'at six')], pending: [line(1, ANA, 'when?')] });
  const lines = reviewTask.prompt({ scene, draft: ['six'] })[1].content.split('\n');
  expect(lines.map((text) => JSON.parse(text))).toMatchObject([
    { from: 'user', name: 'Ana', answerThis: true },
    { from: 'character', name: 'Theo' },
    { from: 'kith', draftBy: ME.name, draft: ['six'] },
  ]);
});

test('the offline model tells each user only what that user said', () => {
  const history = [line(1, ANA, 'my dog is Rex'), line(2, THEO, 'my dog is Fang')];
  const pending = [ANA, BEN].map((who, n) => line(3 + n, who, 'what is my dog called?'));
  const memories = [memory('message', THEO, 'my dog is Fang')];
  const presence = { ...direct.presence, mode: 'online' };
  expect(replyTask.offline(sceneOf({ history, pending, memories, presence })).reply).toEqual([
    'Ana, you told me: “my dog is Rex”',
    "Ben, I don't think you've told me",
  ]);
});
