import type { Log, TelegramBot } from '@kith/contracts';
import { Api } from 'grammy';
import type { ReactionTypeEmoji, UserFromGetMe } from 'grammy/types';
import type { Address, Connect, Intake, Limits, Outgoing, Platform } from '../platform.ts';
import { Recent } from '../recent.ts';
import { Chats } from './chats.ts';
import { grammySignal, rethrow, says } from './errors.ts';
import { POLL_SECONDS, poll } from './polling.ts';
import { NO_PREVIEW, Sender, topicOf } from './sender.ts';
import { inert } from './text.ts';
import { arrivalsIn } from './updates.ts';

/** Telegram asks for at most a message a second in a chat, 20 a minute in a group, and 30 a second in all. */
const LIMITS: Limits = {
  textLength: 4096,
  captionLength: 1024,
  fileBytes: 50_000_000,
  directGapMs: 1000,
  groupGapMs: 3000,
  botGapMs: 35,
  // Typing shows for 5 s.
  typingRenewMs: 4000,
};

const UPLOAD_SECONDS = 180;

/** One bot on Telegram, which listens by long polling. */
class Telegram implements Platform {
  readonly name = 'telegram';
  readonly limits = LIMITS;
  readonly speaksAsCast = false;
  readonly #api: Api;
  readonly #chats: Chats;
  readonly #sender: Sender;
  readonly #log: Log;
  readonly #joinsGroups: boolean;
  #me: UserFromGetMe | undefined;

  constructor({ token, apiUrl, groups, approvals }: TelegramBot, log: Log) {
    const apiRoot = apiUrl.replace(/\/+$/, '');
    this.#api = new Api(token, { apiRoot, timeoutSeconds: POLL_SECONDS + 15 });
    this.#chats = new Chats([...(Array.isArray(groups) ? groups : []), ...(approvals ? [approvals.channel] : [])]);
    this.#sender = new Sender(this.#api, new Api(token, { apiRoot, timeoutSeconds: UPLOAD_SECONDS }), this.#chats);
    this.#log = log;
    this.#joinsGroups = groups !== false;
  }

  async #getMe(signal: AbortSignal): Promise<UserFromGetMe> {
    this.#me = await this.#api.getMe(grammySignal(signal)).catch(rethrow);
    return this.#me;
  }

  async identify(signal: AbortSignal): Promise<{ botId: string; userId: string; name: string }> {
    const { id, username } = await this.#getMe(signal);
    return { botId: String(id), userId: String(id), name: `@${username}` };
  }

  isUser(userId: string): boolean {
    return /^\d+$/.test(userId);
  }

  async listen(intake: Intake, signal: AbortSignal): Promise<void> {
    const [api, log, chats, me] = [this.#api, this.#log, this.#chats, this.#me ?? (await this.#getMe(signal))];
    if (this.#joinsGroups && me.can_join_groups && !me.can_read_all_group_messages)
      log.info(
        { bot: me.username },
        'Privacy mode is on, so the bot misses most messages of groups where it is no admin',
      );
    const reader = { api, log, me, chats, intake, usernames: new Recent<string>(Infinity) };
    await poll({ api, log, intake, signal, read: (update) => arrivalsIn(reader, update) });
  }

  send(to: Address, message: Outgoing): Promise<string> {
    return this.#sender.send(to, message);
  }

  /** An edit that names no keyboard takes the buttons away. */
  async edit(to: Address, id: string, written: string): Promise<void> {
    const { chatId, messageId } = this.#chats.targetOf(to, id);
    const { text, entities } = inert(written);
    await this.#api
      .editMessageText(chatId, messageId, text, { entities, ...NO_PREVIEW })
      .catch((error: unknown) => {
        if (!says(error, /no text in the message/)) throw error;
        return this.#api.editMessageCaption(chatId, messageId, { caption: text, caption_entities: entities });
      })
      .catch((error: unknown) => says(error, /not modified/) || rethrow(error));
  }

  async delete(to: Address, id: string): Promise<void> {
    const { chatId, messageId } = this.#chats.targetOf(to, id);
    await this.#api
      .deleteMessage(chatId, messageId)
      .catch((error: unknown) => says(error, /message to delete not found/) || rethrow(error));
  }

  /** Telegram has a fixed set of emoji, without variation selectors or skin tones, and refuses any other. */
  async react(to: Address, id: string, emoji: string | null): Promise<void> {
    const { chatId, messageId } = this.#chats.targetOf(to, id);
    const bare = emoji?.replace(/\ufe0f|\p{Emoji_Modifier}/gu, '') as ReactionTypeEmoji['emoji'] | undefined;
    await this.#api.setMessageReaction(chatId, messageId, bare ? [{ type: 'emoji', emoji: bare }] : []).catch(rethrow);
  }

  async showTyping(to: Address, kind: 'text' | 'voice', signal: AbortSignal): Promise<void> {
    const action = kind === 'voice' ? 'record_voice' : 'typing';
    await this.#api.sendChatAction(this.#chats.chatOf(to), action, topicOf(to), grammySignal(signal)).catch(rethrow);
  }
}

export const connect: Connect<TelegramBot> = (settings, log) => new Telegram(settings, log);
