import { ModelError } from '@kith/models';

/** The stages need these facts about the chat. */
export interface ChatContext {
  personaName: string;
  userName: string | null;
  /** The persona was offered actions. */
  canAct: boolean;
  /** The persona writes role play, whose narration and markup stay. */
  keepsMarkup?: boolean;
  /** In a room: the persona's label, everyone else's, and the lines that the reply answers. */
  room?: { own: string; others: string[]; answered: { name: string; text: string }[] } | undefined;
}

/** A stage is one step from a model's texts toward bubbles. It throws `unusable` to have the model asked again. */
export type Stage = (texts: string[], context: ChatContext) => string[];

export const unusable = (fault: string): ModelError => new ModelError('model_invalid_output', `The reply ${fault}.`);

export const eachText =
  (change: (text: string) => string): Stage =>
  (texts) =>
    texts.map(change);

/** Matches code in a fence or between backticks, which the user must get unchanged. */
const CODE = /(```[\s\S]*?(?:```|$)|`[^`\n]+`)/g;

export const outsideCode = (text: string, change: (prose: string) => string): string =>
  text
    .split(CODE)
    .map((part, index) => (index % 2 === 1 ? part : change(part)))
    .join('');

/** Blanks out a text's code and keeps its length, so that an index in the result is also an index in the text. */
export const proseOf = (text: string): string => text.replace(CODE, (code) => '_'.repeat(code.length));

/**
 * Cuts the reply at the first index that `find` returns. `find` gets each text without its code, and returns -1 for no
 * match.
 */
export function upTo(texts: string[], find: (prose: string, index: number) => number): string[] {
  for (const [index, text] of texts.entries()) {
    const at = find(proseOf(text), index);
    if (at >= 0) return [...texts.slice(0, index), text.slice(0, at)];
  }
  return texts;
}
