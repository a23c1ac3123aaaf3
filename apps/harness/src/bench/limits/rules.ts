// Each parser and text rule that Kith has of its own, with its limit and its worst inputs.
import { REPLY_SAMPLE, type Reply, replyTask } from '@kith/brain';
import { KithError, LIMITS } from '@kith/contracts';
import { asksToStop, crisisLanguage, inPieces, readCharacter, toBubbles } from '@kith/core';
import { indexTerms } from '@kith/memory';
import { askStructured, ModelError } from '@kith/models';
import { CARDS, cardOf, type FileMaker, YAML } from './files.ts';
import { ANY_TEXT, drawn, type Maker, numbered, repeated } from './texts.ts';

export interface Trial {
  rule: string;
  input: string;
  limit: number;
  /** Makes the input, and gives the work of reading it. */
  prepare(size: number): () => unknown;
}

/** The most characters that are read of a model's answer, and that are sent of a reply. */
const LONGEST_ANSWER = 200_000;
const LONGEST_REPLY = 32_000;

function trials<T>(
  rule: string,
  limit: number,
  inputs: Record<string, (size: number) => T>,
  read: (input: T) => unknown,
): Trial[] {
  return Object.entries(inputs).map(([input, make]) => ({
    rule,
    input,
    limit,
    prepare(size) {
      const made = make(size);
      return () => read(made);
    },
  }));
}

const readFile = (file: ReturnType<FileMaker>): unknown => readCharacter(Buffer.from(file));

const SENTENCE_PIECES = [...'.!?。 \n"\'`*([“„«《a1A', '```', 'www.', 'http://', 'Dr.', '2027. 1. ', '🙂'];
const MACRO_PIECES = [
  ...' \n{}:,',
  '{{',
  '}}',
  '{{char}}',
  '{{//',
  '{{random:',
  '{{user',
  '<START>',
  '<bot>',
  '@@',
  '::',
];
const YAML_PIECES = [...' \n\t\u00a0[]{},"\'#|>a\\', '- ', ': ', '? ', '&a ', '*a', '!a ', '---\n', 'a: '];
const WORD_PIECES = [..." -'aßİ1я漢ー한ก\u0301\u200d", 'ing', 'the ', 'May ', '2027-'];
const PHRASE_PIECES = [
  ...' .!*\u200b',
  'i ',
  'want to ',
  'kill ',
  'my ',
  'dont ',
  'ich ',
  'mich ',
  'stop ',
  'please ',
  '想',
  '죽고',
];
const ANSWER_PIECES = [
  ...' \n{}[]"\'\\*_`<>#:,a',
  ...[
    '{"reply":',
    '{"a":',
    '<think>',
    '</think>',
    '<|',
    '|>',
    '<tool_call>',
    '```',
    '**',
    'User: ',
    'Mina: ',
    '](',
    '- ',
  ],
];

const ANSWERS: Record<string, Maker> = {
  ...ANY_TEXT,
  'open objects': repeated('{"a":'),
  'nested lists': (size) => `{"reply":${'['.repeat((size >> 1) - 10)}${']'.repeat((size >> 1) - 10)}}`,
  'many texts': numbered((word) => `"${word}",`, '{"reply":[', '"a"]}'),
  'texts of the wrong type': repeated('{},', '{"reply":[', '{}]}'),
  'open thoughts': repeated('<think>'),
};

const ignore = (): void => {};

function readAnswer(text: string): Promise<Reply> {
  const { name, schema, maxTokens, fromProse } = replyTask;
  const clean = (answer: Reply): Reply => replyTask.clean?.(answer, REPLY_SAMPLE.input) ?? answer;
  const adapter = { provider: 'scripted', model: 'scripted', generateText: async () => ({ text }) };
  return askStructured(adapter, { name, messages: [], maxTokens, schema, fromProse, clean }, ignore);
}

const readTerms = (text: string): unknown[] =>
  ['en', 'tr'].map((locale) => indexTerms(text, 0, { locale, timezone: 'UTC' }));

/** `count` inputs are drawn from the seed for each rule, beside those that are known to be hard. */
export function trialsFor(seed: number, count: number): Trial[] {
  const texts = (pieces: string[]): Record<string, Maker> => ({ ...ANY_TEXT, ...drawn(pieces, seed, count) });
  const readLore = (content: string): unknown =>
    readFile(cardOf({ description: content, character_book: { entries: [{ content }] } }));
  return [
    ...trials<ReturnType<FileMaker>>('cards', LIMITS.fileBytes, CARDS, readFile),
    ...trials('YAML', LIMITS.fileBytes, YAML, readFile),
    ...trials('YAML syntax', LIMITS.seed, drawn(YAML_PIECES, seed, count), readFile),
    ...trials('macros', LIMITS.seed, texts(MACRO_PIECES), readLore),
    ...trials('seed pieces', LIMITS.seed, texts(SENTENCE_PIECES), (text) => inPieces(text, 1000)),
    ...trials('bubbles', LONGEST_REPLY, texts(SENTENCE_PIECES), (text) => toBubbles([text])),
    ...trials('terms', LIMITS.text, texts(WORD_PIECES), readTerms),
    ...trials('phrases', LIMITS.text, texts(PHRASE_PIECES), (text) => [crisisLanguage(text), asksToStop(text)]),
    ...trials('model answers', LONGEST_ANSWER, { ...ANSWERS, ...drawn(ANSWER_PIECES, seed, count) }, readAnswer),
    ...trials('replies', LONGEST_REPLY - 1, texts(ANSWER_PIECES), (text) =>
      readAnswer(JSON.stringify({ reply: [text] })),
    ),
  ];
}

/** Does the work. It may be refused with an error that has a name and a code, and any other error is thrown. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof KithError || error instanceof ModelError)) throw error;
  }
}
