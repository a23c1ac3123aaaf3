import type { Chat, Message } from 'grammy/types';
import type { Address, Intake } from '../platform.ts';
import { Recent } from '../recent.ts';

/** A message, by Telegram's own ids. */
export interface Target {
  chatId: string;
  messageId: number;
}

/**
 * Translates between Telegram's chats and the bridge's addresses. A group that becomes a supergroup gets a new id and
 * numbers its messages anew. It keeps its first id as its address, and so its room, and its later messages have ids of
 * the form `CHAT_MESSAGE`.
 */
export class Chats {
  readonly #firstIds = new Map<string, string>();
  readonly #presentIds = new Map<string, string>();
  readonly #topics = new Recent<string>(Infinity);

  /** The chats in `configured` are named in the config, so each is its own address whatever it was before. */
  constructor(readonly configured: string[]) {}

  moved(from: string, to: string): void {
    this.#presentIds.set(from, to);
    if (!this.configured.includes(to)) this.#firstIds.set(to, from);
  }

  /** Stores a migration that a message announces, and reads a supergroup's earlier one when it is first seen. */
  async follow(intake: Intake, chat: Chat, message: Message | undefined): Promise<void> {
    const id = String(chat.id);
    if (message?.migrate_to_chat_id || message?.migrate_from_chat_id) {
      const [from, to] = [String(message.migrate_from_chat_id ?? id), String(message.migrate_to_chat_id ?? id)];
      await intake.keep(`was${to}`, from);
      this.moved(from, to);
    } else if (chat.type === 'supergroup' && !this.#firstIds.has(id)) {
      const from = await intake.kept(`was${id}`);
      this.#firstIds.set(id, id);
      if (from) this.moved(from, id);
    }
  }

  /** Gives a message's address and id. A reaction does not name its message's topic, so that is remembered. */
  locate(message: Pick<Message, 'chat' | 'message_id' | 'message_thread_id' | 'is_topic_message'>): {
    address: Address;
    messageId: string;
  } {
    const id = String(message.chat.id);
    // Outside a topic, `message_thread_id` only names a chain of replies.
    const named = message.is_topic_message ? message.message_thread_id?.toString() : undefined;
    const key = `${id}_${message.message_id}`;
    if (message.chat.type === 'private')
      return { address: { kind: 'direct', userId: id, threadId: named }, messageId: String(message.message_id) };

    if (named) this.#topics.set(key, named);
    const channelId = this.#firstIds.get(id) ?? id;
    return {
      address: { kind: 'group', channelId, threadId: this.#topics.get(key) },
      messageId: channelId === id ? String(message.message_id) : key,
    };
  }

  /** Gives the chat to which a new message for this address goes. */
  chatOf(to: Address): string {
    return to.kind === 'direct' ? to.userId : (this.#presentIds.get(to.channelId) ?? to.channelId);
  }

  targetOf(to: Address, messageId: string): Target {
    const [id, chatId] = messageId.split('_').reverse();
    return { chatId: chatId ?? (to.kind === 'direct' ? to.userId : to.channelId), messageId: Number(id) };
  }
}
