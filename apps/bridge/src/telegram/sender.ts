import { type Api, GrammyError, InputFile } from 'grammy';
import type { Message } from 'grammy/types';
import { type Address, type Outgoing, type OutgoingFile, PlatformError } from '../platform.ts';
import { keyboardOf } from './buttons.ts';
import type { Chats } from './chats.ts';
import { rethrow, says } from './errors.ts';
import { inert } from './text.ts';

const PHOTO_BYTES = 10 * 1024 * 1024;
const VOICE_TYPES = /^(audio\/(ogg|opus|mpeg|mp3|mp4|m4a|x-m4a)\b|$)/;

/** Telegram would fetch whatever link a model wrote, to show a preview. */
export const NO_PREVIEW = { link_preview_options: { is_disabled: true } };

export const topicOf = ({ threadId }: Address): { message_thread_id?: number } =>
  threadId ? { message_thread_id: Number(threadId) } : {};

function kindFor({ kind, bytes }: OutgoingFile): OutgoingFile['kind'] {
  if (kind === 'photo') return bytes.size <= PHOTO_BYTES ? kind : 'document';
  return kind === 'voice' && VOICE_TYPES.test(bytes.type) ? kind : 'document';
}

/**
 * Sends messages. Where Telegram refuses one in a way that another request gets around, the try fails as `later`, and
 * the next one makes that request.
 */
export class Sender {
  /** These are the keys of the messages whose next try is as a document, and of those whose next is outside a topic. */
  readonly #asDocument = new Set<string>();
  readonly #withoutTopic = new Set<string>();

  constructor(
    readonly api: Api,
    /** This client waits longer for an answer. */
    readonly uploads: Api,
    readonly chats: Chats,
  ) {}

  async send(to: Address, message: Outgoing): Promise<string> {
    const sent = await this.#request(to, message).catch((error: unknown) => {
      if (this.#findsWayAround(to, message, error))
        throw new PlatformError('later', 'Telegram needs this message in another form.');
      return rethrow(error);
    });
    this.#asDocument.delete(message.key);
    this.#withoutTopic.delete(message.key);
    return this.chats.locate(sent).messageId;
  }

  #findsWayAround(to: Address, { key, file }: Outgoing, error: unknown): boolean {
    const next = error instanceof GrammyError && error.parameters.migrate_to_chat_id;
    if (next && to.kind === 'group' && String(next) !== this.chats.chatOf(to)) {
      this.chats.moved(to.channelId, String(next));
      return true;
    }
    const isBadPhoto = file?.kind === 'photo' && says(error, /PHOTO_|IMAGE_PROCESS_FAILED/);
    const isTopicGone = to.kind === 'direct' && says(error, /thread not found/);
    const detour = isBadPhoto ? this.#asDocument : isTopicGone ? this.#withoutTopic : undefined;
    if (!detour || detour.has(key)) return false;
    detour.add(key);
    return true;
  }

  /** No request has a `parse_mode`, so nothing in a text is markup. */
  async #request(to: Address, message: Outgoing): Promise<Message> {
    const { key, file, replyTo, buttons } = message;
    const chatId = this.chats.chatOf(to);
    const answered = replyTo ? this.chats.targetOf(to, replyTo) : undefined;
    const options = {
      ...(this.#withoutTopic.has(key) ? {} : topicOf(to)),
      ...(answered?.chatId === chatId && answered.messageId
        ? { reply_parameters: { message_id: answered.messageId, allow_sending_without_reply: true } }
        : {}),
      ...(buttons ? { reply_markup: keyboardOf(buttons) } : {}),
    };
    const { text, entities } = inert(message.text);
    if (!file)
      return this.api.sendMessage(chatId, text, { ...options, ...NO_PREVIEW, ...(entities[0] ? { entities } : {}) });

    // grammY writes a file's name into a header without quotes.
    const name = file.name.replace(/[^\p{L}\p{N}.-]+/gu, '_');
    const upload = new InputFile(new Uint8Array(await file.bytes.arrayBuffer()), name);
    const kind = this.#asDocument.has(key) ? 'document' : kindFor(file);
    const method = ({ photo: 'sendPhoto', voice: 'sendVoice', document: 'sendDocument' } as const)[kind];
    return this.uploads[method](chatId, upload, { ...options, caption: text, caption_entities: entities });
  }
}
