import { readDialogue } from '../dialogue.ts';
import type { Asset, Draft } from '../draft.ts';
import { warnOfLeftOut } from '../fitting.ts';
import { type Fields, fieldsOf, hasOnly, isFields, listOf, textOf, textsOf } from '../loose.ts';
import { type LoreEntry, readLoreEntry } from '../lore-entry.ts';
import { unreadable } from '../refusal.ts';

/** Any of these fields makes a file a card. */
const CARD_FIELDS = [
  ...['personality', 'first_mes', 'mes_example', 'alternate_greetings', 'character_book', 'post_history_instructions'],
  ...['char_name', 'char_persona', 'char_greeting'],
];

/** Many a file has a name and a description. One is a card only if it has nothing that a card would not. */
const COMMON_FIELDS = [
  ...[
    'name',
    'description',
    'scenario',
    'greeting',
    'system_prompt',
    'nickname',
    'avatar',
    'chat',
    'tags',
    'extensions',
  ],
  ...['creator', 'creator_notes', 'creatorcomment', 'character_version', 'create_date', 'talkativeness', 'fav'],
];

const looksLikeCard = (card: Fields): boolean =>
  CARD_FIELDS.some((field) => field in card) ||
  (('description' in card || 'scenario' in card) && hasOnly(card, COMMON_FIELDS));

export const isCard = (file: Fields): boolean =>
  textOf(file.spec).startsWith('chara_card') || looksLikeCard(file) || looksLikeCard(fieldsOf(file.data));

/** V2 and V3 keep their fields under `data`, and V1 at the top. */
export const dataOf = (file: Fields): Fields => (isFields(file.data) ? file.data : file);

const NUMBERS = ['scan_depth', 'token_budget', 'insertion_order', 'priority', 'creation_date', 'modification_date'];

/** A card that was written by hand may have a list of lines where a text belongs. */
const linesOf = (value: unknown): string => textsOf(value).join('\n');

/** Reads a lorebook, in the fields of a card, of SillyTavern's own files or of Agnai's. */
export function loreIn(book: unknown): LoreEntry[] {
  const { entries } = fieldsOf(book);
  return (isFields(entries) ? Object.values(entries) : listOf(entries)).map(readLoreEntry);
}

function assetsIn(card: Fields): Asset[] {
  const listed = listOf(card.assets).map(fieldsOf);
  // Before V3, RisuAI kept a card's pictures in an extension.
  const { emotions, additionalAssets } = fieldsOf(fieldsOf(card.extensions).risuai);
  return [
    ...listed.map(({ type, name, uri }) => ({ type: textOf(type), name: textOf(name), uri: textOf(uri) })),
    ...listOf(emotions).map(() => ({ type: 'emotion', uri: '' })),
    ...listOf(additionalAssets).map(() => ({ type: 'other', uri: '' })),
  ];
}

function checkShape(file: Fields, card: Fields, warnings: string[]): void {
  if (card === file && !['name', 'description', 'scenario', ...CARD_FIELDS].some((field) => field in file))
    throw unreadable('the card has no `data`');
  if (card !== file && !isFields(card.extensions))
    warnings.push('The card has no `extensions`, which its format requires.');
  const version = Number(textOf(file.spec_version));
  if (version > 3) warnings.push(`The card is of version ${version}, and was read as version 3.`);
  const book = fieldsOf(card.character_book);
  const objects = [card, book, ...listOf(book.entries).map(fieldsOf)];
  for (const field of NUMBERS) {
    if (objects.some((object) => typeof object[field] === 'string'))
      warnings.push(`\`${field}\` is text where a number belongs, and was ignored.`);
  }
}

/** Reads a Character Card V1, V2 or V3. Creator notes are for people, and are never read. */
export function readCard(file: Fields, warnings: string[]): Draft {
  const card = dataOf(file);
  checkShape(file, card, warnings);
  const extensions = fieldsOf(card.extensions);
  warnOfLeftOut(warnings, 'Greetings for group chats', textsOf(card.group_only_greetings).length);
  warnOfLeftOut(warnings, 'Regex scripts', listOf(extensions.regex_scripts).length);

  const name = textOf(card.name) || textOf(card.char_name);
  const nickname = textOf(card.nickname);
  const note = fieldsOf(extensions.depth_prompt ?? card.depth_prompt);
  return {
    name,
    nickname,
    talkativeness: textOf(extensions.talkativeness ?? card.talkativeness ?? file.talkativeness),
    description: linesOf(card.description) || textOf(card.char_persona),
    personality: linesOf(card.personality),
    scenario: linesOf(card.scenario) || textOf(card.world_scenario),
    manner: textOf(card.system_prompt),
    postHistory: textOf(card.post_history_instructions),
    note: textOf(note.prompt) ? { text: textOf(note.prompt), depth: textOf(note.depth) } : undefined,
    greetings: textsOf([card.first_mes || card.char_greeting || card.greeting, ...listOf(card.alternate_greetings)]),
    examples: readDialogue(linesOf(card.mes_example || card.example_dialogue), [name, nickname], warnings),
    lore: loreIn(card.character_book),
    assets: assetsIn(card),
  };
}
