// Reads what was written while the bot was not connected.
import type { Log } from '@kith/contracts';
import { type Call, unless } from './api.ts';
import { pagesOf, type SlackMessage, timeOf } from './messages.ts';

/** Of more messages than this in one channel, only the newest are read. */
const MOST_MISSED = 5000;

/** The time since the bot last heard Slack. Each channel and each thread is read once for it. */
export class Gap {
  readonly #read = new Set<string>();

  constructor(
    readonly since: number,
    private readonly reader: { call: Call; botUserId: string; log: Log },
  ) {}

  isRead(channel: string, thread?: string): boolean {
    return this.#read.has(channel) && (!thread || this.#read.has(`${channel} ${thread}`));
  }

  /** Gives the messages of a channel, and of this thread in it, that were written or edited since. The oldest is first. */
  async read(channel: string, thread?: string): Promise<SlackMessage[]> {
    const found = new Map<string, SlackMessage>();
    const threads = new Set(thread ? [thread] : []);
    if (this.#isFirst(channel)) {
      for (const message of await this.#newest(channel)) {
        found.set(message.ts, message);
        if (timeOf(message.latest_reply) >= this.since) threads.add(message.ts);
        else if (!threads.has(message.ts) && message.latest_reply) this.#read.add(`${channel} ${message.ts}`);
      }
    }
    for (const each of threads) {
      if (!this.#isFirst(`${channel} ${each}`)) continue;
      const replies = await this.#replies(channel, each).catch(unless('thread_not_found'));
      for (const reply of replies ?? []) found.set(reply.ts, reply);
    }
    const missed = [...found.values()].filter(({ ts, edited }) => timeOf(edited?.ts ?? ts) >= this.since);
    return missed.sort((one, other) => one.ts.localeCompare(other.ts));
  }

  #isFirst(key: string): boolean {
    return !this.#read.has(key) && Boolean(this.#read.add(key));
  }

  /**
   * Reads back to the end of the page in which the gap began, since the older messages there tell of new replies and
   * edits. What was written before the bot joined is not for it.
   */
  async #newest(channel: string): Promise<SlackMessage[]> {
    const { call, botUserId, log } = this.reader;
    const messages: SlackMessage[] = [];
    for await (const page of pagesOf(call, { channel })) {
      for (const message of page) {
        const hasJoined = message.user === botUserId && message.subtype?.endsWith('_join');
        if (hasJoined && timeOf(message.ts) >= this.since) return messages;
        messages.push(message);
      }
      if (page.some(({ ts }) => timeOf(ts) < this.since)) break;
      if (messages.length < MOST_MISSED) continue;
      log.warn(
        { read: messages.length },
        'A Slack channel has too many missed messages, so the older ones are left out',
      );
      break;
    }
    return messages;
  }

  async #replies(channel: string, thread: string): Promise<SlackMessage[]> {
    const messages: SlackMessage[] = [];
    for await (const page of pagesOf(this.reader.call, { channel, thread, since: this.since - 1 }))
      messages.push(...page);
    return messages.filter(({ ts }) => ts !== thread);
  }
}
