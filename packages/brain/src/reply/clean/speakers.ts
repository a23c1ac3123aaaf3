// Models that learned from chat logs put a name in front of a line, and write the other side's lines too.
import { withoutNumber } from '../../labels.ts';
import { escapeRegExp } from '../../quoting.ts';
import { type ChatContext, outsideCode, type Stage, upTo } from './stage.ts';

const STAMP = String.raw`[[(](?:[A-Za-z]{3,9},? )?(?:\d{4}-\d\d-\d\d[ T])?\d{1,2}:\d\d(?::\d\d)?(?: ?[AP]M)?[\])]`;

const formsOf = (name: string | null): string[] => (name ? [name, name.trim().split(/\s+/)[0] || name] : []);

/** Returns a pattern for `Name:`, but not for a name with a smiley. */
function labelOf(names: string[]): string {
  return `(?:${names.map(escapeRegExp).join('|')})[:：](?!//|[)(])`;
}

/** `textsIn` puts this before a line that the model wrote as a character's JSON. */
const AS_CHARACTER = String.raw`\[character\] `;

const ownNames = ({ personaName, room }: ChatContext): string[] => [
  ...formsOf(personaName),
  ...(room ? [room.own] : []),
];

/** Lists what a model may call a room's speaker: the label, the name without its number, and the first name. */
const namesOf = (label: string): string[] => [label, ...formsOf(withoutNumber(label))];

function otherNames(context: ChatContext): string[] {
  const { userName, room } = context;
  const own = ownNames(context).map((name) => name.toLowerCase());
  const named = room ? room.others.flatMap(namesOf) : formsOf(userName);
  return ['user', '[user]', 'user ', 'human', 'you', 'operator', 'kith', '用户', ...named].filter(
    (name) => !own.includes(name.toLowerCase()),
  );
}

/** Returns a pattern for the start of a line that is another speaker's. */
const othersLine = (context: ChatContext): string =>
  String.raw`^[ \t]*(?:${STAMP} *)?${labelOf(otherNames(context))}|^${AS_CHARACTER}(?!${labelOf(ownNames(context))})`;

/**
 * Drops the lines of others that a room's reply opens with, if the model goes on to the persona's own part: it wrote a
 * script, or first copied the line that it answers.
 */
export const fromOwnPart: Stage = (texts, context) => {
  const others = context.room && new RegExp(othersLine(context), 'iu');
  if (!others?.test(texts[0] ?? '')) return texts;
  const own = new RegExp(`^(?:${AS_CHARACTER})?${labelOf(ownNames(context))}`, 'imu');
  const index = texts.findIndex((text) => own.test(text));
  const ownPart = texts[index];
  if (ownPart) return [ownPart.slice(ownPart.search(own)), ...texts.slice(index + 1)];
  const [first = '', ...rest] = (texts[0] ?? '').split('\n');
  const said = first
    .replace(/^.*?[:：]/u, '')
    .trim()
    .toLowerCase();
  const isCopy = context.room?.answered.some(({ text }) => text.trim().toLowerCase() === said);
  return isCopy ? [rest.join('\n'), ...texts.slice(1)] : texts;
};

/**
 * Counts the first texts that address someone whom the reply answers, as in "Ana: try this". Each is addressed once. In
 * role play that form is a line of a script, so it never counts.
 */
function addressesIn(texts: string[], { room, keepsMarkup }: ChatContext): number {
  const waiting = new Set(keepsMarkup ? [] : room?.answered.map(({ name }) => name));
  const addresses = (text: string): boolean => {
    const name = [...waiting].find((each) => new RegExp(`^${labelOf(namesOf(each))}`, 'iu').test(text));
    return name !== undefined && waiting.delete(name);
  };
  const end = texts.findIndex((text) => !addresses(text));
  return end < 0 ? texts.length : end;
}

/** Ends the reply where the model starts to write for someone else. After a colon it is giving an example, which stays. */
export const endAtOtherSpeaker: Stage = (texts, context) => {
  const addresses = addressesIn(texts, context);
  // ChatML without its tokens leaves the role on a line by itself.
  const label = new RegExp(String.raw`${othersLine(context)}|^user(?=\n)`, 'imu');
  const introduces = (text = ''): boolean => /[:：]$/.test(text);
  // A list such as "me: snacks", "you: drinks" is the persona's own.
  let isExample = texts.some((text) => /^me:/im.test(text)) && !texts.some((text) => /^(?:user|human):/im.test(text));
  return upTo(texts, (prose, index) => {
    const at = (index < addresses ? `\0${prose.slice(1)}` : prose).search(label);
    isExample ||= at >= 0 && introduces(prose.slice(0, at).trim() || texts[index - 1]);
    return isExample ? -1 : at;
  });
};

/** Drops the time and the persona's own name from the front of each line. */
export const withoutOwnLabels: Stage = (texts, context) => {
  const speaker = `(?:${AS_CHARACTER})?${labelOf([...ownNames(context), 'assistant', 'AI', '{name}', '{{char}}'])}`;
  const label = new RegExp(
    String.raw`^[ \t]*(?:${STAMP} *(?:${speaker}|\p{L}+[:：](?!//))|(?=\[)${STAMP}|${speaker} *(?:${STAMP})?) *`,
    'gimu',
  );
  return texts.map((text) => outsideCode(text, (prose) => prose.replace(label, '')));
};

/** Drops the number from each label that a reply names, since only the prompt has it. */
export const withoutLabelNumbers: Stage = (texts, { room }) => {
  if (!room) return texts;
  const labels = [room.own, ...room.others];
  const withoutNumbers = (text: string): string =>
    text.replace(/ ?(#\d{4,5})\b/g, (found, number: string, at: number) =>
      labels.some((label) => label.endsWith(number) && text.endsWith(withoutNumber(label), at)) ? '' : found,
    );
  return texts.map(withoutNumbers);
};
