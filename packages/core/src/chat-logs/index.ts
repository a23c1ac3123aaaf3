import { type ChatLogHeader, type ChatLogLine, cleanText, type Instant, KithError, LIMITS } from '@kith/contracts';
import { foldName } from '../letters.ts';
import { fillMacros, type MacroValues } from '../macros.ts';
import { inPieces } from '../pieces.ts';
import { inOrder, readSendDate } from './dates.ts';
import { readLines, tooManyMessages, unreadable } from './lines.ts';

export interface ChatLogSettings {
  /** Dates that name no time zone are read in this one. */
  timezone: string;
  /** The speaker whose messages are the persona's, where the log has several. */
  character?: string | undefined;
  /** Also takes the messages that were hidden from SillyTavern's prompts. */
  hidden: boolean;
  names: { persona: string; user: string | null };
  now: Instant;
}

export interface LoggedMessage {
  author: 'user' | 'persona';
  text: string;
  at: Instant;
  /**
   * Tells the message from others of the same author and text: it is the date as written, and a count. So it is the same in
   * a longer log, and in any time zone.
   */
  mark: string;
}

export interface ChatLog {
  /** The messages keep the log's order, and their times never go back. */
  messages: LoggedMessage[];
  warnings: string[];
}

/** Counts one more case of what a warning tells. */
type Note = (what: string) => void;

/** Quotes the first few names, for a warning or an error. */
const listed = (names: string[]): string =>
  [...names.slice(0, 10).map((name) => JSON.stringify(name)), ...(names.length > 10 ? ['and more'] : [])].join(', ');

/** Says why a line is no message of a speaker, or gives null. SillyTavern marks its notices and hidden messages alike. */
function whyLeftOut({ is_system, name, extra }: ChatLogLine, { hidden }: ChatLogSettings): string | null {
  if (extra.type === 'narrator') return "The narrator's lines were left out";
  if (!is_system) return null;
  if (extra.type || extra.tool_invocations || name === 'SillyTavern System')
    return "SillyTavern's own notices and comments were left out";
  return hidden ? null : 'Hidden messages were left out, since `hidden` was not set';
}

/** A character's name may be retyped during a chat, so case, accents and punctuation do not tell two apart. */
const nameKey = (name: string): string => foldName(name).replace(/[\p{P}\s]/gu, '');

/** Picks the speaker who is the persona. It refuses to guess among several. */
function characterAmong(speakers: string[], header: ChatLogHeader, { character, names }: ChatLogSettings): string {
  const called = (name: string): string | undefined => speakers.find((speaker) => nameKey(speaker) === nameKey(name));
  if (character === undefined && speakers.length <= 1) return speakers[0] ?? names.persona;
  const chosen = character === undefined ? (called(names.persona) ?? called(header.character_name)) : called(character);
  if (chosen !== undefined) return chosen;
  const wanted = JSON.stringify(character ?? names.persona);
  throw unreadable(`no character in it is called ${wanted}. Set \`character\` to one of: ${listed(speakers)}`);
}

const THOUGHTS = /^\s*<(think|thinking)>[\s\S]*?<\/\1>/;
const FILE_FIELDS = ['image', 'video', 'file', 'media', 'files'];

/** Gives what a line says, without a model's reasoning and with its macros filled in. It stops soon after `max`. */
function textOf({ mes, is_user, extra }: ChatLogLine, values: MacroValues, max: number, note: Note): string {
  const whole = cleanText(mes ?? '');
  const said = is_user ? whole : whole.replace(THOUGHTS, '');
  if (extra.reasoning || said !== whole) note("Messages whose model's reasoning was left out");
  if (FILE_FIELDS.some((field) => [extra[field]].flat().some(Boolean)))
    note('Messages whose pictures or files were left out');
  return (said.includes('{{') ? fillMacros(said, values, max) : said).trim();
}

function timesOf(
  lines: ChatLogLine[],
  header: ChatLogHeader,
  { timezone, now }: ChatLogSettings,
  note: Note,
): Instant[] {
  const dates = lines.map(({ send_date }) => readSendDate(send_date, timezone));
  const started = Math.min(now, readSendDate(header.create_date, timezone)?.at ?? now);
  const times = inOrder(
    dates.map((date) => (date && date.at <= now ? date.at : null)),
    started,
  );
  for (const [place, date] of dates.entries()) {
    if (date?.isLocal) note(`Dates without a time zone were read as ${timezone}`);
    if (date?.at !== times[place]) note("Dates that were missing, out of order or in the future took a neighbour's");
  }
  return times;
}

/** Adds to each message's mark how many of its kind the log has had so far. */
function numbered(messages: LoggedMessage[]): LoggedMessage[] {
  const counts = new Map<string, number>();
  return messages.map((message) => {
    const kind = `${message.author} ${message.mark} ${message.text}`;
    const count = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, count);
    return { ...message, mark: `${message.mark} ${count}` };
  });
}

/** Keeps the lines of the user and of the persona's character, and gives that character's name. */
function ownLines(
  all: ChatLogLine[],
  header: ChatLogHeader,
  settings: ChatLogSettings,
  note: Note,
): [ChatLogLine[], string] {
  const spoken = all.filter((line) => {
    const why = whyLeftOut(line, settings);
    if (why) note(why);
    return !why;
  });
  const names = new Set(spoken.flatMap(({ is_user, name }) => (is_user || !name ? [] : name)));
  const speakers = [...new Map([...names].reverse().map((name) => [nameKey(name), name])).values()].reverse();
  const character = characterAmong(speakers, header, settings);
  const ofOthers = `Messages of other characters (${listed(speakers.filter((name) => name !== character))}) were left out`;
  const own = spoken.filter(({ is_user, name }) => {
    const isOwn = is_user || !name || nameKey(name) === nameKey(character);
    if (!isOwn) note(ofOthers);
    return isOwn;
  });
  return [own, character];
}

/** Reads a SillyTavern chat log as history. The warnings count all that it leaves out or changes. */
export function readChatLog(bytes: Uint8Array, settings: ChatLogSettings): ChatLog {
  const { header, lines: all, cutLine } = readLines(bytes);
  const counts = new Map<string, number>();
  const note: Note = (what) => void counts.set(what, (counts.get(what) ?? 0) + 1);
  const [lines, char] = ownLines(all, header, settings, note);
  // Newer versions write "unused" for both names in the header.
  const inHeader = header.user_name === 'unused' ? '' : header.user_name;
  const user = lines.find(({ is_user }) => is_user)?.name || inHeader || settings.names.user || 'User';
  const times = timesOf(lines, header, settings, note);

  const messages: LoggedMessage[] = [];
  let room: number = LIMITS.fileBytes;
  for (const [place, line] of lines.entries()) {
    const text = textOf(line, { char, user }, room, note);
    room -= text.length;
    if (room < 0) throw new KithError('body_too_large', 'With its macros filled in, the chat log is over 20 MB.');
    const pieces = text.length > LIMITS.text ? inPieces(text, LIMITS.text) : [text].filter(Boolean);
    if (pieces.length === 0) note('Messages without text were left out');
    if (pieces.length > 1) note(`Messages of more than ${LIMITS.text} characters were split`);
    const [author, at] = [line.is_user ? 'user' : 'persona', times[place] as Instant] as const;
    for (const piece of pieces) messages.push({ author, text: piece, at, mark: line.send_date || header.create_date });
  }
  if (messages.length > LIMITS.fileMessages) throw tooManyMessages();
  const warnings = [...counts].map(([what, count]) => `${what}: ${count}.`);
  if (cutLine) warnings.push(`Line ${cutLine} is cut off or broken, and was left out.`);
  return { messages: numbered(messages), warnings };
}
