// Gives Slack's events to the core in each channel's order, after what was missed in that channel.
import { setTimeout as sleep } from 'node:timers/promises';
import type { BotSettings } from '@kith/contracts';
import type { Address, Arrival, Intake } from '../platform.ts';
import { KeyedQueue } from '../queue.ts';
import { Recent } from '../recent.ts';
import { isRefusal } from '../retries.ts';
import type { Call, SlackApi } from './api.ts';
import { Arrivals, type BlockActions, type MessageEvent, type ReactionEvent } from './arrivals.ts';
import type { Directory } from './directory.ts';
import { Gap } from './gap.ts';
import { RETRIES_MS, threadOf, timeOf } from './messages.ts';

/** Slack allows 50 reads of history a minute. The rest is left for the chats in which someone writes meanwhile. */
const CHATS_A_MINUTE = 35;
/** An event can take this long to arrive. One that is later still is lost only if the bot misses all its retries too. */
const DELIVERY_MS = 5000;

export interface Listener {
  api: SlackApi;
  directory: Directory;
  groups: BotSettings['groups'];
  intake: Intake;
  signal: AbortSignal;
  /** Stops the bot. */
  fail(error: unknown): void;
}

export type SlackEvent = MessageEvent | ReactionEvent;

export class Inflow {
  readonly #call: Call;
  readonly #arrivals: Arrivals;
  readonly #lanes = new KeyedQueue();
  #tasks = 0;
  /** What `take` returned for recent messages, which can come both as an event and from the history. */
  readonly #taken = new Recent<Promise<void>>(RETRIES_MS);
  #botUserId = '';
  #gap: Gap | undefined;
  /** Every message up to this time has been given to the core. */
  #heard: number | undefined;
  /** What `#heard` becomes once no gap is open and no lane has a task. */
  #newest = 0;

  constructor(private readonly listener: Listener) {
    this.#call = listener.api.patientUntil(listener.signal);
    this.#arrivals = new Arrivals(listener.api, listener.directory, this.#call);
  }

  /** Begins to read what was missed. It must be called before the first event of each connection. */
  connected(botUserId: string, missed: Awaited<ReturnType<Intake['missed']>>): void {
    const { api, fail } = this.listener;
    this.#botUserId = botUserId;
    this.#heard ??= missed?.since;
    this.#newest = Math.max(this.#newest, api.time);
    if (this.#heard !== undefined) {
      this.#gap = new Gap(this.#heard, { call: this.#call, botUserId, log: api.log });
      this.#close(this.#gap, missed?.chats ?? []).catch(fail);
    }
    this.#advance();
  }

  /** Resolves once the event may be acknowledged. */
  async event(event: SlackEvent): Promise<void> {
    const channel = event.type === 'message' ? event.channel : event.item.channel;
    if (!channel) return;
    const handed = await this.#inLane(channel, async () => {
      if (event.type !== 'message') {
        await this.#catchUp(channel);
        return this.#hand(channel, await this.#arrivals.ofReaction(channel, event));
      }
      if (
        event.channel_type === 'im' &&
        event.user &&
        event.user !== this.#botUserId &&
        !event.subtype &&
        !event.bot_id
      )
        this.listener.directory.remember({ id: channel, is_im: true, user: event.user });
      await this.#catchUp(channel, threadOf(event.message ?? event.previous_message ?? event));
      return this.#hand(channel, await this.#arrivals.ofMessageEvent(event));
    });
    await handed?.taken;
  }

  /** Says that the connection was still open at this time, by Slack's clock. */
  wasOpenAt(time: number): void {
    this.#newest = Math.max(this.#newest, time - DELIVERY_MS);
    this.#advance();
  }

  async press(payload: BlockActions): Promise<void> {
    const channel = payload.channel?.id;
    if (!channel) return;
    const handed = await this.#inLane(channel, async () =>
      this.#hand(channel, await this.#arrivals.ofPress(channel, payload)),
    );
    await handed?.taken;
  }

  /** The promise is wrapped, so that a lane does not wait for Kith, where one user may be over a limit. */
  #hand(channel: string, arrival: Arrival | undefined): { taken: Promise<void> } | undefined {
    if (!arrival) return undefined;
    this.listener.signal.throwIfAborted();
    const key = arrival.type === 'message' ? `${channel} ${arrival.messageId}` : '';
    const taken = this.#taken.get(key) ?? this.listener.intake.take(arrival);
    if (key) this.#taken.set(key, taken);
    taken.catch(this.listener.fail);
    return { taken };
  }

  async #inLane<T>(channel: string, task: () => Promise<T>): Promise<T | undefined> {
    this.#tasks++;
    const result = await this.#lanes.run(channel, task).catch((error) => this.#skip(error));
    // A task that failed stays counted, so that the time never passes what it was to hand over.
    this.#tasks--;
    this.#advance();
    return result;
  }

  /** What Slack will never let the bot read, or sent in an unknown form, is logged and holds up nothing else. */
  #skip(error: unknown): undefined {
    if (!isRefusal(error) && !(error instanceof TypeError)) throw error;
    this.listener.api.log.warn({ reason: error.message }, 'Something from Slack could not be read, and is left out');
  }

  #advance(): void {
    if (this.#gap || this.#tasks > 0 || this.listener.signal.aborted) return;
    if (this.#newest <= (this.#heard ?? 0)) return;
    this.#heard = this.#newest;
    this.listener.intake.heardUntil(this.#heard);
  }

  #serves(channel: string): boolean {
    const { groups } = this.listener;
    return channel.startsWith('D') || (Array.isArray(groups) ? groups.includes(channel) : groups);
  }

  async #catchUp(channel: string, thread?: string): Promise<void> {
    const gap = this.#gap;
    if (!gap || !this.#serves(channel)) return;
    for (const message of (await gap.read(channel, thread).catch((error) => this.#skip(error))) ?? []) {
      if (timeOf(message.ts) >= gap.since) this.#hand(channel, await this.#arrivals.ofMessage(channel, message));
      if (message.edited) this.#hand(channel, await this.#arrivals.ofEdit(channel, message));
    }
  }

  /** Reads every chat in turn, those that Kith knows first. A newer gap takes over from this one. */
  async #close(gap: Gap, known: Address[]): Promise<void> {
    const { directory, signal } = this.listener;
    const joined = (await directory.joined(this.#call).catch((error) => this.#skip(error))) ?? [];
    const direct = new Map(joined.map(({ id, user }) => [user, id]));
    const chats = [
      ...known.map((chat) => [chat.kind === 'group' ? chat.channelId : direct.get(chat.userId), chat.threadId]),
      ...joined.map(({ id }) => [id]),
    ];
    let reads = 0;
    for (const [channel, thread] of chats) {
      if (!channel || !this.#serves(channel) || gap.isRead(channel, thread)) continue;
      if (reads > 0 && reads % CHATS_A_MINUTE === 0) await sleep(60_000, undefined, { signal });
      if (this.#gap !== gap) return;
      reads++;
      await this.#inLane(channel, () => this.#catchUp(channel, thread));
    }
    if (this.#gap !== gap) return;
    this.#gap = undefined;
    this.#advance();
  }
}
