import type { Attachment } from '@kith/contracts';
import { type Bot, idsOf } from '../bot.ts';
import { stopOpeners } from '../lookups.ts';
import type { Chat } from '../names.ts';
import { type Outgoing, type OutgoingFile, PlatformError } from '../platform.ts';
import { ignoring, withRetries } from '../retries.ts';
import type { DataOf } from './events.ts';
import { layOut, type Part } from './layout.ts';
import { platformIdOf, readMessage, recordId } from './messages.ts';
import type { Progress } from './progress.ts';
import { voiceOf } from './voice.ts';
import { keyOf, type Sending, send } from './write.ts';

/** The endings of the files that Kith makes. Platforms go by a file's name to show it as a picture or a sound. */
const EXTENSIONS: Record<string, string> = { 'image/jpeg': 'jpg', 'audio/mpeg': 'mp3', 'audio/mp4': 'm4a' };

/** Reads a file from Kith, unless it is too large for the platform or is gone. */
async function loadFile(bot: Bot, attachment: Attachment): Promise<OutgoingFile | undefined> {
  const { type, fileId: id = '', mediaType = '', size = 0 } = attachment;
  if (size > bot.platform.limits.fileBytes) return undefined;
  const bytes = await withRetries(bot, () => bot.kith.download('/v1/files/{id}', { id })).catch(
    ignoring('file_not_found'),
  );
  const isPhoto = /^image\/(jpeg|png|webp|gif)$/.test(mediaType) && type !== 'document';
  const kind = type === 'audio' ? 'voice' : isPhoto ? 'photo' : 'document';
  const extension = EXTENSIONS[mediaType] ?? /^(?:image|audio|video)\/(?:x-)?(\w+)/.exec(mediaType)?.[1] ?? 'bin';
  return bytes && { kind, name: attachment.name ?? `${kind}.${extension}`, bytes };
}

/** Sends a part, or the text that stands for its file if the platform cannot take that. */
async function sendPart(
  bot: Bot,
  { address }: Chat,
  { text, file }: Part,
  message: Omit<Outgoing, 'text'>,
  sending: Sending,
): Promise<string | PlatformError> {
  if (!file) return send(bot, address, { ...message, text }, sending);
  const loaded = await loadFile(bot, file.attachment);
  const outcome = loaded && (await send(bot, address, { ...message, text, file: loaded }, sending));
  if (typeof outcome === 'string' || outcome?.kind === 'blocked') return outcome;
  const error = outcome?.message ?? 'It is too large, or is gone.';
  bot.log.warn({ ...idsOf(bot), fileId: file.attachment.fileId, error }, 'A file cannot be sent, and goes as text');
  return send(bot, address, { ...message, key: keyOf(bot, message.key), text: file.instead }, sending);
}

/** Records that the platform refused a bubble. The bubble counts as undelivered only if no part of it was sent. */
async function recordRefusal(
  bot: Bot,
  chat: Chat,
  messageId: string,
  { kind, message }: PlatformError,
  { partsSent }: { partsSent: number },
): Promise<void> {
  bot.log.warn({ ...idsOf(bot), messageId, error: message }, 'The platform refuses a bubble');
  const body = { status: 'undelivered' } as const;
  if (partsSent === 0)
    await withRetries(bot, () => bot.kith.request('patch', '/v1/messages/{id}', { id: messageId, body }));
  if (kind === 'blocked' && chat.kind === 'conversation') await stopOpeners(bot, chat.id);
}

/** Thrown to call off a part that the platform has, although the chat's progress does not say so. */
class AlreadySent extends Error {}

/** Sends the parts of a bubble that are not yet sent, and records each. */
export async function deliverBubble(
  bot: Bot,
  chat: Chat,
  progress: Progress,
  bubble: DataOf<'message.sent'>,
): Promise<void> {
  const { seq, messageId } = bubble;
  const last = await progress.read(seq);
  if (seq < last.seq) return;
  const { parts: first, since } = seq === last.seq ? last : { parts: 0, since: undefined };
  const { prefix, speaker } = await voiceOf(bot, chat, bubble);
  const parts = layOut(bubble, prefix, bot.platform.limits);

  for (const [at, part] of parts.entries()) {
    if (at < first) continue;
    const replyTo = at === 0 && bubble.replyTo ? await platformIdOf(bot, chat, bubble.replyTo) : undefined;
    const sending: Sending = {
      since: at === first ? since : undefined,
      // This read fails if the bubble was deleted or its user erased, and waits while Kith could not record a send.
      async check() {
        if ((await readMessage(bot, chat, messageId)).ids.length > at) throw new AlreadySent();
      },
      intend: (now) => progress.write({ seq, parts: at, since: now }),
      record: (id) => recordId(bot, chat, messageId, id),
    };
    const outcome = await sendPart(
      bot,
      chat,
      part,
      { key: keyOf(bot, messageId, at), replyTo, speaker },
      sending,
    ).catch((error: unknown) => (error instanceof AlreadySent ? undefined : Promise.reject(error)));
    const isRefused = outcome instanceof PlatformError;
    if (isRefused) await recordRefusal(bot, chat, messageId, outcome, { partsSent: at });
    await progress.write({ seq, parts: isRefused ? parts.length : at + 1 });
    if (isRefused) return;
  }
}
