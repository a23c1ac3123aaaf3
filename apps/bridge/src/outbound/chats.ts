import type { KithEvent } from '@kith/client';
import { MINUTE } from '@kith/contracts';
import type { Bot } from '../bot.ts';
import { type Chat, chatOf } from '../names.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { GONE, ignoring } from '../retries.ts';
import { deliverBubble } from './bubbles.ts';
import { deleteBubble, editBubble, showReaction } from './changes.ts';
import { asChatEvent, type ChatEvent } from './events.ts';
import { Progress } from './progress.ts';
import { ENDS_TYPING, Typing } from './typing.ts';

/** An idle chat is dropped from memory after this long, which is longer than any typing indicator lasts. */
const FORGET_AFTER = 10 * MINUTE;

interface Open {
  /** Settles when the chat's newest event is handled. After one event fails, the chat sends nothing more. */
  tail: Promise<void>;
  typing: Typing;
  progress: Progress;
  idle?: NodeJS.Timeout;
}

type Change = Extract<ChatEvent, { type: 'message.edited' | 'message.deleted' | 'message.reacted' }>;

const isChange = (event: ChatEvent): event is Change =>
  event.type === 'message.edited' || event.type === 'message.deleted' || event.type === 'message.reacted';

/** Tells whether an event changes anything on the platform. The others must not pile up behind a chat that waits. */
function isShown(event: ChatEvent): boolean {
  // A user's change came from the platform, or is to a message that only they can change there.
  if (isChange(event)) return event.data.author !== 'user';
  return [...ENDS_TYPING, 'typing.started', 'action.requested', 'action.completed'].includes(event.type);
}

/** Delivers each chat's events in order, and different chats' concurrently, so that one that waits delays no other. */
export class Chats {
  readonly #open = new Map<string, Open>();

  constructor(
    private readonly bot: Bot,
    private readonly prompts: Prompts,
  ) {}

  /** Resolves once an event is handled. It skips the chats of other platforms, but for their calls to operators. */
  async take(given: KithEvent): Promise<void> {
    const event = asChatEvent(given);
    if (!event) return;
    if ((event.type === 'action.requested' || event.type === 'action.completed') && event.data.approval === 'operator')
      return this.prompts.take(event);
    const chat = chatOf(this.bot, event.data);
    if (!chat || !isShown(event)) return;

    const key = `${chat.kind} ${chat.id}`;
    const open = this.#open.get(key) ?? {
      tail: Promise.resolve(),
      typing: new Typing(this.bot),
      progress: new Progress(this.bot, chat),
    };
    this.#open.set(key, open);
    clearTimeout(open.idle);
    const handled = open.tail.then(() => this.#handle(chat, open, event).catch(ignoring(...GONE)));
    open.tail = handled;
    await handled;
    if (open.tail === handled) open.idle = setTimeout(() => this.#open.delete(key), FORGET_AFTER).unref();
  }

  async #handle(chat: Chat, { typing, progress }: Open, event: ChatEvent): Promise<void> {
    const { bot } = this;
    await typing.take(chat.address, event);
    if (event.type === 'message.sent') return deliverBubble(bot, chat, progress, event.data);
    if (event.type === 'action.requested' || event.type === 'action.completed') return this.prompts.take(event);
    if (!isChange(event) || (await progress.isPast(event.data))) return;
    if (event.type === 'message.edited') return editBubble(bot, chat, event.data);
    if (event.type === 'message.deleted') return deleteBubble(bot, chat, event.data);
    return showReaction(bot, chat, event.data);
  }
}
