// Writes a persona as a Character Card V3. Its own fields are for other apps, and its extension holds Kith's whole file.
import {
  type Example,
  Examples,
  escapeControls,
  hasMoreValues,
  KithError,
  type Lore,
  loreOf,
  type PersonaFile,
  patternIn,
} from '@kith/contracts';
import { latin1 } from './bytes.ts';
import { MOST_VALUES } from './document.ts';
import { type Fields, fieldsOf, textOf, textsOf } from './loose.ts';
import { LOGICS } from './lore-entry.ts';
import { kindOfPicture } from './pictures/index.ts';
import { plainPng, withTexts } from './pictures/png.ts';
import { checkExportSize } from './write.ts';

type Fact = PersonaFile['facts'][number];

const KEYS_OF_A_FACT = 5;

/** Gives what a model made of the seed. Other apps get it wherever the operator wrote nothing. */
const generatedIn = (file: PersonaFile): Fields => fieldsOf(fieldsOf(file).generated);

/** Gives the paragraphs that follow the seed in a card's description, for the fields that a card does not have. */
export function afterSeed(file: PersonaFile): string {
  const generated = generatedIn(file);
  const biography = textOf(file.biography ?? generated.biography);
  const style = textOf(file.style.description ?? fieldsOf(generated.style).description);
  const { history, values, likes, dislikes, relationships } = file.hints;
  const hints = { History: history, Values: values, Likes: likes, Dislikes: dislikes, Relationships: relationships };
  const headed = Object.entries({ ...hints, 'How {{char}} writes': style }).map(([heading, hint]) => {
    const text = textsOf(hint).join(', ');
    return text && `${heading}: ${text}`;
  });
  return textsOf([file.seed.includes(biography) ? '' : biography, ...headed])
    .map((paragraph) => `\n\n${paragraph}`)
    .join('');
}

const blockOf = ({ user, persona }: Example): string =>
  ['<START>', ...(user ? [`{{user}}: ${user}`] : []), ...persona.map((text) => `{{char}}: ${text}`)].join('\n');

/** Other apps use an entry only when one of its keys comes up, so a fact with no topics gets its longest words. */
function keysOf({ text, topics }: Fact): string[] {
  if (topics.length > 0) return topics;
  const words = new Set(text.replace(/\{\{\w{1,20}\}\}/g, ' ').match(/[\p{L}\p{M}\p{N}]{2,40}/gu));
  return [...words].sort((a, b) => b.length - a.length).slice(0, KEYS_OF_A_FACT);
}

/** Writes when an entry fires. SillyTavern reads the logic and the case from the extensions. */
function keyingOf(lore: Lore, pinned: boolean, index: number): Fields {
  const { keys, secondaryKeys = [], secondaryLogic = 'any', caseSensitive = false, disabled } = lore;
  return {
    keys,
    secondary_keys: secondaryKeys,
    selective: secondaryKeys.length > 0,
    case_sensitive: caseSensitive,
    // A constant entry needs no key in other apps, so a pinned fact with keys must not become one.
    constant: pinned && keys.length === 0,
    enabled: !disabled,
    use_regex: [...keys, ...secondaryKeys].some(patternIn),
    extensions: { display_index: index, selectiveLogic: LOGICS.indexOf(secondaryLogic), case_sensitive: caseSensitive },
  };
}

function entryOf(fact: Fact, index: number): Fields {
  const lore = loreOf(fact);
  return {
    id: index,
    keys: keysOf(fact),
    content: fact.text,
    constant: fact.pinned,
    enabled: true,
    use_regex: false,
    insertion_order: index,
    extensions: {},
    ...(lore && keyingOf(lore, fact.pinned, index)),
  };
}

/** Lists the facts that a card's book has: those that never expire. */
export const factsInBook = ({ facts, lore = [] }: PersonaFile): Fact[] => [
  ...facts,
  ...lore.filter(({ until }) => until === undefined),
];

/** Gives the fields under a card's `data`. */
export function cardDataOf(file: PersonaFile): Fields {
  const { displayName, seed, hints, greetings, prompt } = file;
  const facts = factsInBook(file);
  const examples =
    file.examples.length > 0 ? file.examples : (Examples.safeParse(generatedIn(file).examples).data ?? []);
  const note = prompt.note && { prompt: prompt.note.text, depth: prompt.note.depth, role: 'system' };
  // A file leaves these settings out if it has none.
  const { nicknames, talkativeness } = fieldsOf(file.inRooms);
  return {
    name: displayName,
    nickname: textsOf(nicknames)[0],
    description: seed.trim() + afterSeed(file),
    personality: textsOf(hints.personality).join(', '),
    scenario: prompt.scenario ?? '',
    first_mes: greetings[0] ?? '',
    alternate_greetings: greetings.slice(1),
    group_only_greetings: [],
    mes_example: examples.map(blockOf).join('\n'),
    system_prompt: prompt.manner ?? '',
    post_history_instructions: prompt.postHistory ?? '',
    character_book: facts.length > 0 ? { entries: facts.map(entryOf), extensions: {} } : undefined,
    creator: '',
    creator_notes: '',
    character_version: '',
    tags: [],
    extensions: { depth_prompt: note, talkativeness, kith: file },
  };
}

const asV3 = (data: Fields): Fields => ({ spec: 'chara_card_v3', spec_version: '3.0', data });

/** Refuses a card that `readCharacter` would refuse for its size. */
function checked(file: PersonaFile, data: Fields, bytes: Uint8Array): Uint8Array {
  checkExportSize(file.facts.length, bytes.length);
  // An empty list or object counts twice when the card is read, so there is a margin.
  if (hasMoreValues(data, 0.9 * MOST_VALUES))
    throw new KithError(
      'body_too_large',
      "This persona has too many facts and topics for a card. Export Kith's own file.",
    );
  return bytes;
}

export function writeCard(file: PersonaFile): Uint8Array {
  const data = cardDataOf(file);
  return checked(file, data, new TextEncoder().encode(`${escapeControls(JSON.stringify(asV3(data)))}\n`));
}

const inBase64 = (card: Fields): string => btoa(latin1(new TextEncoder().encode(JSON.stringify(card))));

export function writeCardInPng(file: PersonaFile, picture: Uint8Array | null): Uint8Array {
  const data = cardDataOf(file);
  const kind = picture && kindOfPicture(picture);
  const png = (kind?.name === 'PNG' && picture && kind.split(picture).picture) || plainPng();
  // An app that knows only V2 may read the first text and no other.
  const texts = { chara: inBase64({ spec: 'chara_card_v2', spec_version: '2.0', data }), ccv3: inBase64(asV3(data)) };
  return checked(file, data, withTexts(png, texts));
}
