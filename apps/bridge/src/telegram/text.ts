// Turns Telegram's formatted text into plain text, and keeps plain text from becoming anything else.
import { LIMITS } from '@kith/contracts';
import type { Message, MessageEntity, User } from 'grammy/types';
import type { Recent } from '../recent.ts';

/** The fields of a rich message that contain its words. `RUNS` are joined inline, and `BLOCKS` each get a line. */
const RUNS = ['text', 'expression', 'alternative_text', 'summary', 'caption', 'credit'];
const BLOCKS = ['blocks', 'items', 'cells'];

function wordsIn(rich: unknown, between = ''): string {
  if (typeof rich === 'string') return rich;
  if (Array.isArray(rich)) return rich.map((part) => wordsIn(part, between && ' ')).join(between);
  return Object.entries(rich ?? {})
    .flatMap(([field, part]) =>
      RUNS.includes(field) ? wordsIn(part) : BLOCKS.includes(field) ? wordsIn(part, '\n') : [],
    )
    .join('\n');
}

export const nameOf = ({ first_name: first, last_name: last }: User): string => (last ? `${first} ${last}` : first);

/**
 * Reads a message's words, and the ids of those whom it mentions. A mention by username has no id, so `usernames` gives
 * the ids of those who have written. Entities count UTF-16 units, as strings do.
 */
export function readText(message: Message, me: User, usernames: Recent<string>): { text: string; mentions: string[] } {
  const written = message.text ?? message.caption ?? wordsIn(message.rich_message).slice(0, LIMITS.text);
  const mentions = new Set<string>();
  let [text, copied] = ['', 0];
  for (const entity of message.entities ?? message.caption_entities ?? []) {
    const end = entity.offset + entity.length;
    const [, username = ''] = written.slice(entity.offset, end).toLowerCase().split('@');
    const named = username === me.username?.toLowerCase() ? String(me.id) : usernames.get(username);
    if (named && (entity.type === 'mention' || entity.type === 'bot_command')) mentions.add(named);
    if (entity.type === 'text_mention') {
      mentions.add(String(entity.user.id));
      text += `${written.slice(copied, entity.offset)}@${entity.user.first_name}`;
      copied = end;
    }
    if (entity.type === 'text_link') {
      text += `${written.slice(copied, end)} (${entity.url})`;
      copied = end;
    }
  }
  return { text: (text + written.slice(copied)).slice(0, LIMITS.text), mentions: [...mentions] };
}

/** Telegram ignores the entities of a message after this many. */
const MOST_ENTITIES = 100;
/** Telegram drops these before it looks for names, so an `@` and a name with one between them would become a mention. */
const DROPPED = /[\r\u2028-\u202e]|\u030a|\u0333|\u033f/g;
const URL_MENTION_OR_COMMAND = /https?:\/\/\S+|\B@\w+|(?<![\w/<>])\/\w+(?:@\w+)?/g;

/**
 * Marks each @name and /command as code. Telegram would otherwise notify that user, or make the command a button, and
 * it finds neither within code. A link stays a link, unless it has such a name in it.
 */
function inertEntities(text: string): MessageEntity[] {
  const spans = [...text.matchAll(URL_MENTION_OR_COMMAND)]
    .filter(([found]) => !found.startsWith('http') || /\B@\w/.test(found))
    .map(({ 0: found, index }) => ({ type: 'code' as const, offset: index, length: found.length }));
  const [first, last] = [spans[0], spans.at(-1)];
  // The links that Telegram adds may count as entities too, so half of the limit is left to them.
  if (!first || !last || spans.length <= MOST_ENTITIES / 2) return spans;
  return [{ ...first, length: last.offset + last.length - first.offset }];
}

/** Gives a text as Telegram will keep it, and the entities that stop it from doing anything. */
export function inert(written: string): { text: string; entities: MessageEntity[] } {
  const text = written.replace(DROPPED, '');
  return { text, entities: inertEntities(text) };
}
