import { type Draft, type Fields, fieldsOf, isFields, type LooseFact, listOf, textOf, textsOf } from './loose.ts';
import { unreadable } from './refusal.ts';

const V1_FIELDS = ['description', 'personality', 'first_mes', 'mes_example', 'scenario', 'char_name', 'char_persona'];

export const isCard = (file: Fields): boolean =>
  textOf(file.spec).startsWith('chara_card') ||
  V1_FIELDS.some((field) => field in file || field in fieldsOf(file.data));

const NUMBERS = ['scan_depth', 'token_budget', 'insertion_order', 'priority', 'creation_date', 'modification_date'];

function lorebook(book: Fields, warnings: string[]): LooseFact[] {
  const entries = (isFields(book.entries) ? Object.values(book.entries) : listOf(book.entries)).map(fieldsOf);
  const enabled = entries.filter((entry) => entry.enabled !== false && entry.disable !== true);
  if (enabled.length < entries.length)
    warnings.push(`Disabled lorebook entries were left out: ${entries.length - enabled.length}.`);
  return enabled.map((entry) => ({
    // V3 decorators tell a front end where to put the entry.
    text: textOf(entry.content).replace(/^@@.*\n?/gm, ''),
    topics: textsOf(entry.keys ?? entry.key),
    pinned: entry.constant === true,
  }));
}

function checkShape(file: Fields, card: Fields, book: Fields, warnings: string[]): void {
  if (card !== file && !isFields(card.extensions))
    warnings.push('The card has no `extensions`, which its format requires.');
  const version = Number(textOf(file.spec_version));
  if (version > 3) warnings.push(`The card is of version ${version}, and was read as version 3.`);
  const objects = [card, book, ...listOf(book.entries).map(fieldsOf)];
  for (const field of NUMBERS) {
    if (objects.some((object) => typeof object[field] === 'string'))
      warnings.push(`\`${field}\` is text where a number belongs, and was ignored.`);
  }
  if (textOf(card.system_prompt) || textOf(card.post_history_instructions)) {
    warnings.push(
      "The card's own prompts became part of its description. Kith's rules of honesty and care still hold.",
    );
  }
  if (textOf(card.first_mes))
    warnings.push('The greeting is kept as an example of its voice. A persona writes first only by an opener.');
}

/** Reads a Character Card V1, V2 or V3. Creator notes are for people, and are never read. */
export function readCard(file: Fields, warnings: string[]): Draft {
  const card = isFields(file.data) ? file.data : file;
  if (card === file && !['name', ...V1_FIELDS].some((field) => field in file))
    throw unreadable('the card has no `data`');
  const book = fieldsOf(card.character_book);
  checkShape(file, card, book, warnings);
  return {
    name: textOf(card.name ?? card.char_name),
    nickname: textOf(card.nickname),
    sections: [
      ['', textOf(card.description ?? card.char_persona)],
      ['Personality', textOf(card.personality)],
      ['Scenario', textOf(card.scenario ?? card.world_scenario)],
      ['How to play this character', textsOf([card.system_prompt, card.post_history_instructions]).join('\n')],
      ['An example of a greeting', textOf(card.first_mes ?? card.char_greeting)],
      ['Examples of dialogue', textOf(card.mes_example ?? card.example_dialogue)],
    ],
    facts: lorebook(book, warnings),
  };
}
