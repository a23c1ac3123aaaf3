import { type Draft, type Fields, fieldsOf, listOf, textOf, textsOf } from './loose.ts';

export const isEliza = (file: Fields): boolean => ['bio', 'lore', 'messageExamples'].some((field) => field in file);

function dialogue(example: unknown): string {
  const lines = listOf(fieldsOf(example).examples ?? example).map(fieldsOf);
  return lines.map((line) => `${textOf(line.user ?? line.name)}: ${textOf(fieldsOf(line.content).text)}`).join('\n');
}

/** Reads an elizaOS character. Only the fields named here are read, so its settings and secrets go nowhere. */
export function readEliza(file: Fields, warnings: string[]): Draft {
  if (file.secrets || fieldsOf(file.settings).secrets) warnings.push('The secrets in the file were left out.');
  if (listOf(file.plugins).length > 0) warnings.push('Plugins were left out.');
  const knowledge = listOf(file.knowledge).map((item) => textOf(fieldsOf(item).content ?? item));
  if (knowledge.includes('')) warnings.push('Knowledge that is only a path was left out: Kith reads no other files.');
  const style = fieldsOf(file.style);
  return {
    name: textOf(file.name),
    sections: [
      ['', textsOf(file.bio).join('\n')],
      ['Personality', textsOf(file.adjectives).join(', ')],
      ['Interests', textsOf(file.topics).join(', ')],
      ['How to play this character', textOf(file.system)],
      ['Examples of dialogue', listOf(file.messageExamples).map(dialogue).join('\n\n')],
    ],
    style: [...textsOf(style.all), ...textsOf(style.chat)].join('\n'),
    facts: [...textsOf(file.lore), ...knowledge].map((text) => ({ text })),
  };
}
