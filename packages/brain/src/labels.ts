// Decides what a prompt calls each speaker of a room, so that no name can pose as another speaker.

/** Says who wrote a room's line, as a row of `messages` does. A direct chat's line has none of it. */
export interface Spoken {
  id?: string;
  userId?: string | null;
  personaId?: string | null;
  /** The name that the writer went by at the time. */
  speakerName?: string | null;
  /** The id of the line that this one answers. */
  replyTo?: string | null;
}

export interface Labels {
  /** Gives a speaker's label, or undefined for one who is not in view. */
  of(speaker: Spoken): string | undefined;
  /** Gives the label of whoever wrote the line that this one answers, if that line is in view. */
  repliedTo(line: Spoken): string | undefined;
  all: string[];
}

const LONGEST_NAME = 40;
const UNNAMED = 'Guest';

/** A prompt uses these words for its own parties. */
const RESERVED = ['kith', 'operator', 'system', 'user', 'assistant', 'character', 'you', 'everyone', 'someone'];

/** Keeps the words of a name, and drops whatever is invisible or could be read as structure. */
function plainName(name: string): string {
  const visible = name
    .slice(0, 10 * LONGEST_NAME)
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  const words = visible.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}'’._-]*/gu) ?? [];
  return [...words.join(' ')].slice(0, LONGEST_NAME).join('').trim();
}

/** Each Latin letter is followed by the digits and the Cyrillic and Greek letters that look like it, in either case. */
const LOOK_ALIKES = 'aаα bвβ cс dԁ eеε hнһη il1іιӏ jј kкκ mмμ nν oоο0 pрρ qԛ sѕ tтτ wԝ xхχ yуυ zζ'.split(' ');
const LATIN = new Map(LOOK_ALIKES.flatMap(([latin = '', ...others]) => others.map((other) => [other, latin] as const)));

/** Reduces a name to what a reader sees of it, so that two names that look the same are equal. */
function shapeOf(name: string): string {
  const letters =
    name
      .normalize('NFKD')
      .toLowerCase()
      .match(/[\p{L}\p{N}]/gu) ?? [];
  return letters.map((letter) => LATIN.get(letter) ?? letter).join('');
}

/** Matches a Latin letter beside one of a script that has look-alikes, which no honest name has. */
const MIXES_SCRIPTS =
  /\p{sc=Latin}\p{M}*[\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Armenian}\p{sc=Cherokee}\p{sc=Coptic}\p{sc=Lisu}]|[\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Armenian}\p{sc=Cherokee}\p{sc=Coptic}\p{sc=Lisu}]\p{M}*\p{sc=Latin}/u;

/** Gives four digits that are always the same for one speaker, and too few to tell its id. */
function numberOf(key: string): number {
  let hash = 0;
  for (const unit of key) hash = Math.imul(hash ^ (unit.codePointAt(0) ?? 0), 16_777_619) >>> 0;
  return 1000 + (hash % 9000);
}

/** Gives the name in a label, as the room's people know it. */
export const withoutNumber = (label: string): string => label.replace(/ #\d+$/, '');

function keyOf({ userId, personaId }: Spoken): string {
  return personaId ? `persona ${personaId}` : userId ? `user ${userId}` : '';
}

/**
 * Gives each of a room's personas, and each writer of these lines, a label of its own. The label is the speaker's latest
 * name. It gains a number, as in "Ana #4821", if there is no name or it could be taken for another's. The number depends
 * only on the speaker, so it is the same in every prompt. No label holds an id.
 */
export function labelsFor(cast: { id: string; name: string }[], lines: Spoken[]): Labels {
  const given = new Map<string, string>();
  for (const line of lines) if (keyOf(line)) given.set(keyOf(line), line.speakerName ?? given.get(keyOf(line)) ?? '');
  const inCast = new Map(cast.map(({ id, name }) => [keyOf({ personaId: id }), name]));
  const speakers = [...new Map([...given, ...inCast])]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, name]) => ({ key, name: plainName(name), shape: shapeOf(plainName(name)), isCast: inCast.has(key) }));

  const castShapes = speakers.flatMap(({ shape, isCast }) => (isCast ? shape : []));
  const firstNames = cast.map(({ name }) => plainName(name).split(' ')[0] ?? '');
  const reserved = new Set([...RESERVED, ...firstNames].map(shapeOf));
  const counts = new Map<string, number>();
  for (const { shape } of speakers) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  const isClear = ({ name, shape, isCast }: (typeof speakers)[number]): boolean =>
    name !== '' &&
    (isCast
      ? castShapes.indexOf(shape) === castShapes.lastIndexOf(shape)
      : counts.get(shape) === 1 && !reserved.has(shape) && !MIXES_SCRIPTS.test(name));

  // Those who must have a number come before the other users, who therefore cannot take a numbered label as their name.
  const rank = (speaker: (typeof speakers)[number]): number => (speaker.isCast ? 0 : isClear(speaker) ? 2 : 1);
  const labels = new Map<string, string>();
  const taken = new Set<string>();
  for (const speaker of speakers.toSorted((a, b) => rank(a) - rank(b))) {
    let label = isClear(speaker) ? speaker.name : '';
    for (let number = numberOf(speaker.key); !label || taken.has(shapeOf(label)); number++)
      label = `${speaker.name || UNNAMED} #${number}`;
    taken.add(shapeOf(label));
    labels.set(speaker.key, label);
  }

  const writers = new Map(lines.flatMap((line) => (line.id ? [[line.id, keyOf(line)] as const] : [])));
  return {
    of: (speaker) => labels.get(keyOf(speaker)),
    repliedTo: ({ replyTo }) => labels.get(writers.get(replyTo ?? '') ?? ''),
    all: [...labels.values()],
  };
}
