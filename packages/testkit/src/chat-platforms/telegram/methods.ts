// The Bot API's methods, other than `getUpdates`. Each gives its result, or throws its error.
import { badRequest, type Fields, unixTime } from './answers.ts';
import type { Chats, Kept } from './chats.ts';
import { effectsOf } from './effects.ts';
import { REACTIONS } from './reactions.ts';
import { buttonsIn, placeFor, send, textIn } from './sending.ts';

function messageFor(bot: Chats, body: Fields, verb: string): Kept {
  const { id } = placeFor(bot, body);
  const kept = bot.messages.get(String(body.message_id));
  return kept?.place.id === id && !kept.shown?.deleted ? kept : badRequest(`message to ${verb} not found`);
}

function edit(bot: Chats, body: Fields, field: 'text' | 'caption'): Fields {
  const { shown, message, place } = messageFor(bot, body, 'edit');
  if (!shown) badRequest("message can't be edited");
  if (message[field] === undefined) badRequest(`there is no ${field} in the message to edit`);
  const [text, buttons] = [textIn(body, field), buttonsIn(body).map((button) => button.text)];
  if (text === shown.text && String(buttons) === String(shown.buttons))
    badRequest('message is not modified: specified new message content and reply markup are exactly the same');
  Object.assign(shown, { text, buttons, effects: effectsOf(text, body) });
  bot.acts.add({ type: 'edit', place, messageId: shown.id });
  return Object.assign(message, { [field]: text, reply_markup: body.reply_markup, edit_date: unixTime() });
}

export const METHODS: Record<string, (bot: Chats, body: Fields) => unknown> = {
  getMe(bot) {
    bot.greet();
    return { ...bot.me, can_join_groups: true, can_read_all_group_messages: !bot.privacyMode };
  },
  sendMessage: (bot, body) => send(bot, body),
  sendPhoto: (bot, body) => send(bot, body, 'photo'),
  sendVoice: (bot, body) => send(bot, body, 'voice'),
  sendDocument: (bot, body) => send(bot, body, 'document'),
  editMessageText: (bot, body) => edit(bot, body, 'text'),
  editMessageCaption: (bot, body) => edit(bot, body, 'caption'),

  deleteMessage(bot, body) {
    const { shown, message, place } = messageFor(bot, body, 'delete');
    if (!shown || unixTime() - message.date > 48 * 3600) badRequest("message can't be deleted for everyone");
    shown.deleted = true;
    bot.acts.add({ type: 'delete', place, messageId: shown.id });
    return true;
  },

  setMessageReaction(bot, body) {
    const { reactions, place } = messageFor(bot, body, 'react');
    const [emoji, second] = ((body.reaction ?? []) as { emoji: string }[]).map((reaction) => reaction.emoji);
    if (second) badRequest('REACTIONS_TOO_MANY');
    if (emoji !== undefined && !REACTIONS.includes(emoji)) badRequest('REACTION_INVALID');
    const before = reactions.get('bot');
    if (before === emoji) return true;
    const act = { type: 'reaction', place, messageId: String(body.message_id) } as const;
    reactions.delete('bot');
    if (before) bot.acts.add({ ...act, emoji: before, removed: true });
    if (!emoji) return true;
    reactions.set('bot', emoji);
    bot.acts.add({ ...act, emoji, removed: false });
    return true;
  },

  sendChatAction(bot, body) {
    if (!/^(typing|(record|upload)_(voice|video)|upload_(photo|document))$/.test(String(body.action)))
      badRequest('wrong parameter action in request');
    bot.acts.add({ type: 'typing', place: placeFor(bot, body) });
    return true;
  },

  answerCallbackQuery(bot, { callback_query_id: id, text = '' }) {
    const userId = bot.presses.get(String(id));
    if (!userId) badRequest('query is too old and response timeout expired or query ID is invalid');
    if (String(text).length > 200) badRequest('MESSAGE_TOO_LONG');
    bot.presses.delete(String(id));
    bot.acts.add({ type: 'answer', userId, text: String(text) });
    return true;
  },

  getFile(bot, { file_id: id }) {
    const bytes = bot.files.get(String(id)) ?? badRequest('invalid file_id');
    if (bytes.length > 20 * 1024 * 1024) badRequest('file is too big');
    return { file_id: id, file_unique_id: `unique-${id}`, file_size: bytes.length, file_path: `files/${id}` };
  },
};
