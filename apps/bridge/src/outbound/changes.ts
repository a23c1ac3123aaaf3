// Shows on the platform what became of a message after it was sent. Each of these is safe to repeat.
import type { Bot } from '../bot.ts';
import { type Chat, platformIdsIn } from '../names.ts';
import { withRetries } from '../retries.ts';
import type { DataOf } from './events.ts';
import { splitAfter } from './layout.ts';
import { platformIdOf, readMessage, recordId } from './messages.ts';
import { voiceOf } from './voice.ts';
import { change, keyOf, send } from './write.ts';

const remove = (bot: Bot, { address }: Chat, id: string): Promise<boolean> =>
  change(bot, address, 'deletion', () => bot.platform.delete(address, id));

/** Puts a bubble's new text into its parts. It deletes those that are left over, and sends further ones if needed. */
export async function editBubble(bot: Bot, chat: Chat, edit: DataOf<'message.edited'>): Promise<void> {
  const { platform } = bot;
  const { address } = chat;
  const { messageId, seq } = edit;
  const { ids, attachments, writer } = await readMessage(bot, chat, messageId);
  const { prefix, speaker } = await voiceOf(bot, chat, writer);
  // The text of a bubble with files begins in the last file's caption.
  const files = attachments.filter(({ fileId }) => fileId).length;
  const { captionLength, textLength } = platform.limits;
  const texts = splitAfter(prefix, edit.text, files > 0 ? captionLength : textLength);

  let shown = 0;
  for (const id of ids.slice(Math.max(0, files - 1))) {
    const text = texts[shown];
    if (text === undefined) await remove(bot, chat, id);
    else if (await change(bot, address, 'edit', () => platform.edit(address, id, text, speaker))) shown += 1;
  }
  if (shown === 0) return;
  const record = (id: string): Promise<void> => recordId(bot, chat, messageId, id);
  for (const [at, text] of texts.slice(shown).entries())
    await send(bot, address, { key: keyOf(bot, messageId, seq, shown + at), text, speaker }, { record });
}

export async function deleteBubble(bot: Bot, chat: Chat, { messageId }: DataOf<'message.deleted'>): Promise<void> {
  const { data } = await withRetries(bot, () =>
    bot.kith.request('get', '/v1/messages/{id}/external-ids', { id: messageId }),
  );
  for (const id of platformIdsIn(bot, chat.address, data)) await remove(bot, chat, id);
}

export async function showReaction(
  bot: Bot,
  chat: Chat,
  { messageId, emoji }: DataOf<'message.reacted'>,
): Promise<void> {
  const id = await platformIdOf(bot, chat, messageId);
  if (id) await change(bot, chat.address, 'reaction', () => bot.platform.react(chat.address, id, emoji));
}
