import { withoutReasoning } from '@kith/models';
import { endAtOwnField, refuseJson, unwrapJson } from './json.ts';
import { withoutMarkdown } from './markdown.ts';
import { endAtControlToken, endAtToolCall } from './markup.ts';
import { endAtOtherSpeaker, fromOwnPart, withoutLabelNumbers, withoutOwnLabels } from './speakers.ts';
import { type ChatContext, eachText, type Stage, unusable } from './stage.ts';

/** A model writes this text to say nothing. */
export const SILENCE = '[silence]';

/** A reply may have this many characters. A model that writes more has run away. */
const LONGEST_REPLY = 32_000;

/** Collapses a run of 40 or more blanks. No indentation is that deep, so the run is padding. */
const squeezeBlanks: Stage = eachText((text) => text.replace(/\s{40,}/g, (run) => (run.includes('\n') ? '\n' : ' ')));

const refuseRunaway: Stage = (texts) => {
  if (texts.reduce((sum, text) => sum + text.length + 1, 0) > LONGEST_REPLY) throw unusable('is far too long');
  return texts;
};

/** A line this short may rightly come twice, as in "5", "+", "5". */
const SHORT = 3;

/** Drops each line that the reply has had already. */
const withoutRepeats: Stage = (texts) => {
  const seen = new Set<string>();
  const isNew = (line: string): boolean => line.length <= SHORT || seen.size < seen.add(line).size;
  const once = texts.filter((text, index) => text !== texts[index - 1]);
  return once.map((text) => (text.includes('```') ? text : text.split('\n').filter(isNew).join('\n')));
};

/**
 * Removes reasoning. The texts are joined with NUL, which none contains, since a model may give each tag and each
 * thought its own text.
 */
const withoutThoughts: Stage = (texts) => withoutReasoning(texts.join('\n\0')).split('\0');

const QUOTED_SENTENCE = /^"[^"]*[.!?]"$/;

/**
 * Removes the quotes that a model put around each of its texts. A short reply keeps them, since they are more likely
 * meant.
 */
const withoutOuterQuotes: Stage = (texts, { keepsMarkup }) =>
  !keepsMarkup && texts.join('').length > 60 && texts.every((text) => QUOTED_SENTENCE.test(text))
    ? texts.map((text) => text.slice(1, -1))
    : texts;

const asPlainText: Stage = (texts, { keepsMarkup }) => (keepsMarkup ? texts : texts.map(withoutMarkdown));

const isSilence = (text: string): boolean => text.toLowerCase().replace(/[.!]$/, '') === SILENCE;

/** The stages run in this order, each in linear time. The first two bound the text's length for the others. */
const STAGES: Stage[] = [
  squeezeBlanks,
  refuseRunaway,
  withoutThoughts,
  endAtToolCall,
  endAtControlToken,
  unwrapJson,
  endAtOwnField,
  asPlainText,
  fromOwnPart,
  endAtOtherSpeaker,
  withoutOwnLabels,
  withoutLabelNumbers,
  refuseJson,
  withoutOuterQuotes,
  withoutRepeats,
];

const trimmed = (texts: string[]): string[] => texts.map((text) => text.trim()).filter(Boolean);

/**
 * Turns what a model wrote into what a person would send. Where nothing fit to send is left, it throws a `ModelError`
 * whose message tells the model why. A reply that was empty, or only `SILENCE`, is a choice to say nothing.
 */
export function cleanTexts(written: string[], context: ChatContext): string[] {
  const given = trimmed(written);
  const texts = STAGES.reduce((each, stage) => trimmed(stage(each, context)), given);
  if (texts.length === 0 && given.length > 0) throw unusable('holds nothing that the character says');
  return texts.filter((text) => !isSilence(text));
}
