import type { KithApiError } from '@kith/client';
import { type Bot, idsOf } from '../bot.ts';
import { channelKeyOf, chatKeyOf } from '../names.ts';
import type { Address, Incoming } from '../platform.ts';
import { KeyedQueue } from '../queue.ts';
import { GONE, hasCode } from '../retries.ts';
import { Backlog, type Held } from './backlog.ts';
import { type Change, changeJob } from './changes.ts';
import type { Job, Settled } from './job.ts';
import { messageJob } from './message.ts';
import type { Notice } from './notices.ts';

type Queued = Incoming | Change;

/** What Kith will never accept is skipped. Left unacknowledged, it would in time block every user of the bot. */
const REFUSALS = [
  'invalid_request',
  'body_too_large',
  'tier_limit',
  'file_not_found',
  'file_of_another_user',
  'file_quota_exceeded',
  'message_not_editable',
  ...GONE,
];

function noticeFor({ code, errors }: KithApiError, { type }: Queued): Notice {
  if (type === 'edit') return 'edit';
  if (code === 'tier_limit') return 'tier';
  return code === 'body_too_large' ||
    errors.some(({ path, message }) => path === 'text' && message.startsWith('Too long'))
    ? 'long'
    : 'other';
}

/** Names the rate limit that an arrival counts against. Kith counts reactions apart from messages and edits. */
function limitOf(arrival: Queued): string | undefined {
  if (arrival.type === 'delete') return undefined;
  if (arrival.type === 'reaction') return `reactions ${arrival.userId}`;
  return `messages ${arrival.type === 'message' ? arrival.user.id : arrival.userId}`;
}

/**
 * Passes arrivals on to Kith: each chat's in order, and different chats' concurrently. A user who is over the rate limit
 * steps aside into a backlog of their own, and so delays nobody else.
 */
export class Inbox {
  readonly #chats = new KeyedQueue();
  /** By chat, and then by limit. */
  readonly #backlogs = new Map<string, Map<string, Backlog>>();
  readonly #unfinished = new Set<Held>();

  constructor(private readonly bot: Bot) {}

  /** Resolves once Kith has stored an arrival or refused it for good. */
  take(arrival: Queued): Promise<Settled> {
    const { bot } = this;
    const address: Address = arrival.type === 'blocked' ? { kind: 'direct', userId: arrival.userId } : arrival.address;
    const job =
      arrival.type === 'message'
        ? messageJob(bot, arrival, this.#chats.settled(channelKeyOf(address)))
        : changeJob(bot, arrival);
    return new Promise((resolve) => {
      const held = this.#hold(arrival, job, resolve);
      this.#unfinished.add(held);
      const chat = chatKeyOf(address);
      bot.spawn(this.#chats.run(chat, () => this.#admit(chat, limitOf(arrival), held)));
    });
  }

  /** Has every arrival that is here now give way if it meets a rate limit. */
  makeRoom(): void {
    for (const held of this.#unfinished) held.mustGiveWay = true;
    for (const backlogs of this.#backlogs.values()) for (const backlog of backlogs.values()) backlog.wake();
  }

  #hold(arrival: Queued, job: Job, resolve: (settled: Settled) => void): Held {
    const settle = async (work: Promise<Settled>): Promise<undefined> => {
      resolve(await work.catch((error: unknown) => this.#refused(arrival, error)));
      this.#unfinished.delete(held);
    };
    const held: Held = {
      messageId: arrival.type === 'blocked' ? undefined : arrival.messageId,
      hasWords: arrival.type === 'message' || arrival.type === 'edit',
      tried: false,
      mustGiveWay: false,
      attempt: () =>
        settle(job.attempt()).catch((error: unknown) => {
          if (!hasCode(error, 'rate_limited')) throw error;
          held.tried = true;
          return error.retryAfterSeconds ?? 1;
        }),
      giveWay: () => settle(job.giveWay()),
    };
    return held;
  }

  #refused(arrival: Queued, error: unknown): Settled {
    // The platform has given the message again in another form, as after an edit or a file's second upload.
    if (hasCode(error, 'client_id_conflict')) return { outcome: 'repeated' };
    if (arrival.type !== 'message' && hasCode(error, ...GONE)) return { outcome: 'ignored' };
    if (!hasCode(error, ...REFUSALS)) throw error;
    const fields = error.errors.map(({ path }) => path);
    const about = { ...idsOf(this.bot), type: arrival.type, code: error.code, fields };
    this.bot.log.error(about, 'Kith refuses a message, which is skipped');
    return { outcome: 'refused', notice: noticeFor(error, arrival) };
  }

  async #admit(chat: string, limit: string | undefined, held: Held): Promise<void> {
    const { bot } = this;
    bot.signal.throwIfAborted();
    const { messageId } = held;
    const waiting = this.#backlogs.get(chat);
    const behind =
      [...(waiting?.values() ?? [])].find((backlog) => messageId && backlog.has(messageId)) ??
      waiting?.get(limit ?? '');
    if (behind) return behind.add(held);
    if ((await held.attempt()) === undefined) return;

    const backlogs = this.#backlogs.get(chat) ?? new Map<string, Backlog>();
    const backlog = new Backlog(bot.signal);
    this.#backlogs.set(chat, backlogs.set(limit ?? '', backlog));
    backlog.add(held);
    bot.spawn(
      backlog.drain(() => {
        backlogs.delete(limit ?? '');
        if (backlogs.size === 0) this.#backlogs.delete(chat);
      }),
    );
  }
}
