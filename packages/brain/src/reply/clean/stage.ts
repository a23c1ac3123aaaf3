import { ModelError } from '@kith/models';

/** What cleaning needs to know of the chat. */
export interface ChatContext {
  personaName: string;
  userName: string | null;
  /** The persona was offered actions. */
  canAct: boolean;
}

/** One step from a model's texts toward bubbles. It throws `unusable` to have the model asked again. */
export type Stage = (texts: string[], context: ChatContext) => string[];

export const unusable = (fault: string): ModelError => new ModelError('model_invalid_output', `The reply ${fault}.`);

export const eachText =
  (change: (text: string) => string): Stage =>
  (texts) =>
    texts.map(change);

/** Code is the user's to read as it is, in a fence or between backticks. */
const CODE = /(```[\s\S]*?(?:```|$)|`[^`\n]+`)/g;

export const outsideCode = (text: string, change: (prose: string) => string): string =>
  text
    .split(CODE)
    .map((part, index) => (index % 2 === 1 ? part : change(part)))
    .join('');

/** The same text with its code blanked out, so that a place that is found in it is a place in the text. */
export const proseOf = (text: string): string => text.replace(CODE, (code) => '_'.repeat(code.length));

/** The reply up to the first place that `find` gives. It is handed each text without its code, and gives -1 for none. */
export function upTo(texts: string[], find: (prose: string, index: number) => number): string[] {
  for (const [index, text] of texts.entries()) {
    const at = find(proseOf(text), index);
    if (at >= 0) return [...texts.slice(0, index), text.slice(0, at)];
  }
  return texts;
}
