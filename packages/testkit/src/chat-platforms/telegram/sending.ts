// The methods that show a message, with the Bot API's limits.
import type { ChatPlace, ShownMessage } from '../imitation.ts';
import { badRequest, type Fields, fail } from './answers.ts';
import type { Chats } from './chats.ts';
import { effectsOf } from './effects.ts';

const MB = 1024 * 1024;

type Kind = NonNullable<ShownMessage['file']>['kind'];

/** Finds the chat and the topic of a call, if the bot may write there. */
export function placeFor(bot: Chats, { chat_id: chatId, message_thread_id: thread }: Fields): ChatPlace {
  const chat = bot.chats.get(String(chatId)) ?? badRequest('chat not found');
  const next = bot.migrated.get(String(chatId));
  if (next) badRequest('group chat was upgraded to a supergroup chat', { migrate_to_chat_id: next });
  const cause = chat.type === 'private' ? 'blocked by the user' : `kicked from the ${chat.type} chat`;
  if (bot.blockedBy.has(chat.id)) fail(403, `Forbidden: bot was ${cause}`);
  if (thread && bot.topics.get(String(thread))?.chat.id !== chat.id) badRequest('message thread not found');
  return bot.placeOf(String(chat.id), thread ? String(thread) : undefined);
}

export function textIn(body: Fields, field: 'text' | 'caption'): string {
  const text = String(body[field] ?? '');
  if (field === 'text' && text.trim() === '') badRequest('message text is empty');
  if (field === 'text' && text.length > 4096) badRequest('message is too long');
  if (field === 'caption' && text.length > 1024) badRequest('message caption is too long');
  if (/\p{Surrogate}/u.test(text)) badRequest('strings must be encoded in UTF-8');
  return text;
}

export function buttonsIn({ reply_markup: markup }: Fields): { text: string; callback_data: string }[] {
  const buttons = (Object(markup).inline_keyboard ?? []).flat();
  for (const { callback_data: data } of buttons)
    if (!data || Buffer.byteLength(data) > 64) badRequest('BUTTON_DATA_INVALID');
  return buttons;
}

/** Allows a message a second in a chat, 20 a minute in a group, and 30 a second in all. */
function checkRate(bot: Chats, { id }: ChatPlace): void {
  const now = performance.now();
  const here = bot.shown.items.filter(({ place }) => place.id === id);
  const free = Math.max(
    bot.limitedUntil.get(id) ?? 0,
    (here.at(-1)?.at ?? -Infinity) + 990,
    id.startsWith('-') ? (here.at(-20)?.at ?? -Infinity) + 59_900 : 0,
    (bot.shown.items.at(-30)?.at ?? -Infinity) + 990,
  );
  const seconds = Math.ceil((free - now) / 1000);
  if (seconds > 0) fail(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds });
}

function checkPhoto(bytes: Buffer): void {
  if (bytes.length > 10 * MB) badRequest(`file of size ${bytes.length} bytes is too big for a photo`);
  const start = bytes.toString('latin1', 0, 12);
  if (!/^(.PNG|\xff\xd8|GIF8|RIFF....WEBP)/s.test(start)) badRequest('IMAGE_PROCESS_FAILED');
  if (!start.includes('PNG')) return;
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  if (width + height > 10_000 || width > 20 * height || height > 20 * width) badRequest('PHOTO_INVALID_DIMENSIONS');
}

function fileIn(body: Fields, kind: Kind): NonNullable<ShownMessage['file']> {
  const bytes = body[kind];
  if (!Buffer.isBuffer(bytes)) badRequest(`there is no ${kind} in the request`);
  if (bytes.length === 0) badRequest('file must be non-empty');
  if (bytes.length > 50 * MB) fail(413, 'Request Entity Too Large');
  if (kind === 'photo') checkPhoto(bytes);
  const plays = /^(OggS.{24}OpusHead|ID3|\xff[\xe0-\xff]|....ftyp)/s.test(bytes.toString('latin1', 0, 36));
  return { kind: kind === 'voice' && !plays ? 'document' : kind, bytes };
}

function replyIn(bot: Chats, place: ChatPlace, body: Fields): string | undefined {
  if (!body.reply_parameters) return undefined;
  const { message_id: id, allow_sending_without_reply: optional } = Object(body.reply_parameters);
  if (!Number.isInteger(id)) badRequest('field "message_id" must be a valid Number');
  const answered = bot.messages.get(String(id));
  if (answered?.place.id === place.id && !answered.shown?.deleted) return String(id);
  return optional ? undefined : badRequest('message to be replied not found');
}

export async function send(bot: Chats, body: Fields, kind?: Kind): Promise<unknown> {
  const place = placeFor(bot, body);
  const field = kind ? 'caption' : 'text';
  const text = textIn(body, field);
  const [file, buttons] = [kind && fileIn(body, kind), buttonsIn(body)];
  const [effects, replyTo] = [effectsOf(text, body), replyIn(bot, place, body)];
  checkRate(bot, place);
  let sent: Fields | undefined;
  await bot.onSend(() => {
    const kept = bot.store(place, { from: bot.me, [field]: text, reply_markup: body.reply_markup }, replyTo);
    const shown = {
      ...{ id: String(kept.message.message_id), place, chatId: Number(place.id), text: text.trim(), effects },
      ...{ file, replyTo, buttons: buttons.map((button) => button.text), deleted: false, at: performance.now() },
    };
    Object.assign(kept, { shown, buttonData: buttons.map((button) => button.callback_data) });
    sent = kept.message;
    bot.shown.add(shown);
  });
  return sent ?? fail(500, 'Internal Server Error');
}
