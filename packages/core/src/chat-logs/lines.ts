// A SillyTavern chat log is JSON Lines: a header, which the logs of older group chats lack, and then one message a line.
import { ChatLogHeader, ChatLogLine, decodeText, KithError, LIMITS } from '@kith/contracts';

export const unreadable = (why: string): KithError =>
  new KithError('invalid_request', `Nothing was imported from this chat log: ${why}.`);

export const tooManyMessages = (): KithError =>
  new KithError('body_too_large', `The chat log is too long: the limit is ${LIMITS.fileMessages} messages.`);

const isHeader = (value: unknown): boolean =>
  !('mes' in Object(value)) && ['chat_metadata', 'user_name', 'character_name'].some((key) => key in Object(value));

function jsonIn(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function toLine(value: unknown, number: number): ChatLogLine {
  if (value === undefined) throw unreadable(`line ${number} is not JSON. Export the chat from SillyTavern as JSONL`);
  const { data, error } = ChatLogLine.safeParse(value);
  if (data) return data;
  const field = error.issues[0]?.path[0];
  throw unreadable(
    `line ${number} is not a SillyTavern message${field ? `: it has no usable \`${String(field)}\`` : ''}`,
  );
}

/** Decodes a log. One that was cut off may end inside a character, so the bytes of its last one can be left out. */
function textOf(bytes: Uint8Array): string {
  const text = decodeText(bytes) ?? decodeText(bytes.subarray(0, bytes.findLastIndex((byte) => byte < 0x80) + 1));
  if (text === null) throw unreadable('it is not text in UTF-8 or UTF-16. Save it as UTF-8');
  return text;
}

export interface Lines {
  header: ChatLogHeader;
  lines: ChatLogLine[];
  /** The number of the last line, if it was cut off. */
  cutLine: number | null;
}

/** Reads every line of a log, and refuses it if any but the last is broken. */
export function readLines(bytes: Uint8Array): Lines {
  const text = textOf(bytes).trimEnd();
  if (!text) throw unreadable('the file is empty');
  const log: Lines = { header: ChatLogHeader.parse({}), lines: [], cutLine: null };
  let number = 1;
  for (const { 0: written, 1: line, index } of text.matchAll(/([^\r\n]+)|\r\n?|\n/g)) {
    if (line === undefined) number += 1;
    if (!line?.trim()) continue;
    const value = jsonIn(line.trim());
    const isLast = index + written.length === text.length;
    if (isHeader(value)) log.header = ChatLogHeader.parse(value);
    else if (value === undefined && isLast && log.lines.length > 0 && line.trimStart().startsWith('{'))
      log.cutLine = number;
    else if (log.lines.push(toLine(value, number)) > LIMITS.fileMessages) throw tooManyMessages();
  }
  return log;
}
