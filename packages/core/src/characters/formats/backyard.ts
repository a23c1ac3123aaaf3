// Backyard AI, once called Faraday, exports a character inside a PNG or as a `.byaf` archive.
import { documentAt, type Files } from '../archive.ts';
import { readDialogue } from '../dialogue.ts';
import type { Draft } from '../draft.ts';
import { warnOfLeftOut } from '../fitting.ts';
import { type Fields, fieldsOf, listOf, textOf, textsOf } from '../loose.ts';
import { type LoreEntry, readLoreEntry } from '../lore-entry.ts';
import { unreadable } from '../refusal.ts';

/** Backyard's macros have single braces, and a `#` in front where they name a speaker. */
const written = (value: unknown): string =>
  textOf(value).replace(/#?(?<!\{)\{(user|character)\}|#?\{\{(user|character)\}\}/gi, (macro) =>
    /user/i.test(macro) ? '{{user}}' : '{{char}}',
  );

const loreIn = (items: unknown): LoreEntry[] =>
  listOf(items)
    .map(fieldsOf)
    .map(({ key, value }) => readLoreEntry({ content: written(value), keys: written(key) }));

function warnOfUse(settings: Fields, messages: number, warnings: string[]): void {
  if ('temperature' in settings) warnings.push("Backyard's model and sampling settings were left out.");
  warnOfLeftOut(warnings, 'Messages of past chats', messages);
}

export const isBackyard = (file: Fields): boolean =>
  ['aiName', 'aiPersona'].some((field) => field in fieldsOf(file.character));

/** Reads the JSON inside a PNG. */
export function readBackyard(file: Fields, warnings: string[]): Draft {
  const character = fieldsOf(file.character);
  warnOfUse(character, listOf(character.Chat).flatMap((chat) => listOf(fieldsOf(chat).ChatItems)).length, warnings);
  const names = textsOf([character.aiDisplayName, character.aiName]);
  return {
    name: names[0] ?? '',
    nickname: names[1],
    description: written(character.aiPersona),
    scenario: written(character.scenario),
    manner: written(character.basePrompt),
    greetings: [written(character.firstMessage)],
    examples: readDialogue(written(character.customDialogue), names, warnings),
    lore: loreIn(character.loreItems),
  };
}

const messagesIn = (list: unknown): string[] => listOf(list).map((message) => written(fieldsOf(message).text));

/** Reads an archive's first character in its first scenario, with the greetings of all its scenarios. */
export function readByaf(files: Files, warnings: string[]): Draft {
  const manifest = fieldsOf(documentAt(files, 'manifest.json'));
  const [path, ...others] = textsOf(manifest.characters);
  if (!path) throw unreadable('the archive has no card.json, and its manifest.json names no character');
  const character = fieldsOf(documentAt(files, path));
  const scenarios = [...new Set(textsOf(manifest.scenarios))].map((each) => fieldsOf(documentAt(files, each)));
  const [first = {}] = scenarios;

  warnOfLeftOut(warnings, 'Characters after the first', others.length);
  if (scenarios.length > 1)
    warnings.push(`Scenarios after the first gave only their greetings: ${scenarios.length - 1}.`);
  warnOfUse(first, scenarios.flatMap(({ messages }) => listOf(messages)).length, warnings);

  const names = textsOf([character.displayName, character.name]);
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const icons = listOf(character.images).map((image) => `embeded://${folder}${textOf(fieldsOf(image).path)}`);
  const backgrounds = textsOf(scenarios.map(({ backgroundImage }) => backgroundImage));
  return {
    name: names[0] ?? '',
    nickname: names[1],
    description: written(character.persona),
    scenario: written(first.narrative),
    manner: written(first.formattingInstructions),
    greetings: [...new Set(scenarios.flatMap(({ firstMessages }) => messagesIn(firstMessages)))],
    // A message with no speaker is the character's, and answers the user's message before it.
    examples: readDialogue(
      messagesIn(first.exampleMessages)
        .map((text) => (/^\{\{(?:user|char)\}\}:/m.test(text) ? text : `{{char}}: ${text}`))
        .join('\n'),
      names,
      warnings,
    ),
    lore: loreIn(character.loreItems),
    assets: [
      ...icons.map((uri) => ({ type: 'icon', uri })),
      ...backgrounds.map((uri) => ({ type: 'background', uri })),
    ],
  };
}
