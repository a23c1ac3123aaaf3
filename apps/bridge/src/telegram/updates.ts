import { type Log, toEmoji } from '@kith/contracts';
import type { Api } from 'grammy';
import type {
  CallbackQuery,
  Chat,
  Message,
  MessageOrigin,
  MessageReactionUpdated,
  ReactionType,
  Update,
  User,
} from 'grammy/types';
import type { Arrival, Incoming, IncomingAttachment, Intake, Person } from '../platform.ts';
import type { Recent } from '../recent.ts';
import { type Attached, attachedTo } from './attachments.ts';
import { decisionIn } from './buttons.ts';
import type { Chats } from './chats.ts';
import { rethrow } from './errors.ts';
import { download } from './files.ts';
import { nameOf, readText } from './text.ts';

interface Reader {
  api: Api;
  chats: Chats;
  intake: Intake;
  log: Log;
  me: User;
  usernames: Recent<string>;
}

const ANSWER_LENGTH = 200;
/** These are the kinds of file that Kith may be able to read. The others are only described. */
const DOWNLOADED = ['photo', 'voice', 'audio', 'document'];

const personOf = ({ id, first_name: name }: User): Person => ({ id: String(id), name });

/**
 * Finds who wrote a message. An anonymous admin, or someone who writes as their channel, is known only as that chat.
 * A bot, and a channel's post that Telegram copies into its discussion group, have no author.
 */
function authorOf({ from, sender_chat: chat, author_signature: signature, ...message }: Message): Person | undefined {
  if (message.is_automatic_forward) return undefined;
  if (chat) return { id: String(chat.id), name: signature ?? chat.title ?? 'Anonymous' };
  return from && !from.is_bot ? personOf(from) : undefined;
}

function originName(origin: MessageOrigin): string | undefined {
  if (origin.type === 'user') return nameOf(origin.sender_user);
  if (origin.type === 'hidden_user') return origin.sender_user_name;
  return (origin.type === 'chat' ? origin.sender_chat : origin.chat).title;
}

/** Reads the words that a reply quotes, which may be from another chat or from a message that the bot never got. */
function quoteIn({ quote, external_reply: external, reply_to_message: answered }: Message): Incoming['forwarded'] {
  if (!quote) return undefined;
  const origin = external?.origin ?? answered?.forward_origin;
  const from = origin ? originName(origin) : (answered?.sender_chat?.title ?? answered?.from?.first_name);
  return [{ from, text: quote.text }];
}

function attachmentOf(api: Api, { type, what, closed, file }: Attached, message: Message): IncomingAttachment {
  const description = closed ? `${what}, which you cannot open.` : what;
  const described = { type, description, ...(message.forward_origin && { forwarded: true }) };
  if (!file || !DOWNLOADED.includes(type)) return described;
  const open = (signal: AbortSignal): Promise<AsyncIterable<Uint8Array>> => download(api, file.file_id, signal);
  return { ...described, file: { name: file.file_name, size: file.file_size, open } };
}

function readMessage({ api, me, usernames, chats }: Reader, message: Message): Incoming[] {
  const { chat, forward_origin: origin, reply_to_message: answered } = message;
  const [user, attached, place] = [authorOf(message), attachedTo(message), chats.locate(message)];
  const { text, mentions } = readText(message, me, usernames);
  if (!user || (!attached && text.trim() === '')) return [];

  // A message in a topic that answers nothing comes as a reply to the topic's opening message.
  const topic = answered?.forum_topic_created;
  const opens = chat.type === 'private' && !origin && /^\/start(@\w+)?(\s|$)/.test(text);
  const telegram = { chatId: chat.id, messageId: message.message_id, fileId: attached?.file?.file_id };
  return [
    {
      type: 'message',
      ...place,
      at: message.date * 1000,
      user,
      ...(origin
        ? { text: '', mentions: [], forwarded: [{ from: originName(origin), text: text || `[${attached?.what}]` }] }
        : { text, mentions, forwarded: quoteIn(message) }),
      replyTo: answered && !topic ? chats.locate({ ...answered, chat }).messageId : undefined,
      attachments: attached ? [attachmentOf(api, attached, message)] : [],
      title: chat.title && (topic?.name ?? chat.title),
      // A file's URL holds the bot's token, so only its id is passed on.
      metadata: { telegram: { ...telegram, ...(message.media_group_id ? { albumId: message.media_group_id } : {}) } },
      opening: opens ? { locale: message.from?.language_code } : undefined,
    },
  ];
}

/** Reads an edit. Each move of a live location, and each tick on a checklist, comes as one too, and is left out. */
function readEdit({ me, usernames, chats }: Reader, message: Message): Arrival[] {
  const [user, { text }] = [authorOf(message), readText(message, me, usernames)];
  if (!user || message.forward_origin || text.trim() === '') return [];
  return [{ type: 'edit', ...chats.locate(message), userId: user.id, text }];
}

/** Lists the standard emoji, with the variation selectors that Telegram leaves out. */
const emojiIn = (reactions: ReactionType[]): string[] =>
  reactions.flatMap((reaction) => (reaction.type === 'emoji' && toEmoji(reaction.emoji)) || []);

function readReaction({ chats }: Reader, change: MessageReactionUpdated): Arrival[] {
  const [before, after] = [emojiIn(change.old_reaction), emojiIn(change.new_reaction)];
  const place = chats.locate(change);
  const mayBeInThread = place.address.threadId ? undefined : change.chat.is_forum;
  const about = { ...place, mayBeInThread, userId: String((change.user ?? change.actor_chat)?.id) };
  return [...before, ...after]
    .filter((emoji) => before.includes(emoji) !== after.includes(emoji))
    .map((emoji) => ({ type: 'reaction', ...about, emoji, removed: before.includes(emoji) }));
}

function readPress({ api, chats }: Reader, { id, from, message, data }: CallbackQuery): Arrival[] {
  const decision = decisionIn(data);
  if (!decision || !message) return [];
  async function answer(text: string): Promise<void> {
    const short = text.slice(0, ANSWER_LENGTH).replace(/\p{Surrogate}$/u, '');
    await api.answerCallbackQuery(id, { text: short }).catch(rethrow);
  }
  return [{ type: 'press', ...chats.locate(message), user: personOf(from), ...decision, answer }];
}

/** The bridge stays out of channels, and out of the chats in which people write to a channel. */
const isServed = (chat: Chat): boolean => chat.type !== 'channel' && !chat.is_direct_messages;

/** Turns an update into arrivals. It gives none for other bots' messages and Telegram's own notices. */
export async function arrivalsIn(reader: Reader, update: Update): Promise<Arrival[]> {
  const { message, edited_message: edited, message_reaction: reaction, callback_query: press } = update;
  const member = update.my_chat_member;
  if (member?.chat.type === 'private' && member.new_chat_member.status === 'kicked')
    return [{ type: 'blocked', userId: String(member.chat.id) }];
  const chat = (message ?? edited ?? reaction ?? press?.message)?.chat;
  if (!chat || !isServed(chat)) return [];

  await reader.chats.follow(reader.intake, chat, message);
  if (message?.from?.username) reader.usernames.set(message.from.username.toLowerCase(), String(message.from.id));
  try {
    if (message) return readMessage(reader, message);
    if (edited) return readEdit(reader, edited);
    if (reaction) return readReaction(reader, reaction);
    return press ? readPress(reader, press) : [];
  } catch (error) {
    // Left unconfirmed, such an update would in time hold up every chat of the bot.
    reader.log.error({ updateId: update.update_id, error: String(error) }, 'An update cannot be read, and is skipped');
    return [];
  }
}
