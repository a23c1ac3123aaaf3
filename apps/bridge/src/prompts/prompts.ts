import { type ActionCall, HOUR } from '@kith/contracts';
import { type Bot, idsOf } from '../bot.ts';
import type { ChatEvent } from '../outbound/events.ts';
import { confirmLease } from '../outbound/write.ts';
import { PlatformError, type Press } from '../platform.ts';
import { KeyedQueue } from '../queue.ts';
import { Recent } from '../recent.ts';
import { GONE, ignoring } from '../retries.ts';
import { addressOf, type Called, closePrompt, postPrompt, removePrompt } from './post.ts';
import { decide, isByOperator } from './press.ts';
import { endingOf } from './wording.ts';

/** Shows the calls that wait for a decision as messages with buttons, and passes the presses on. */
export class Prompts {
  /** The operators' channel is one queue, so that the parts of two prompts never mix. */
  readonly #writes = new KeyedQueue();
  readonly #decisions = new KeyedQueue();
  /** The names of the operators who decided, by call. */
  readonly #deciders = new Recent<string>(HOUR);

  constructor(private readonly bot: Bot) {}

  async take({ type, data }: Extract<ChatEvent, { type: `action.${string}` }>): Promise<void> {
    const called = data as Called;
    if (type === 'action.completed') return this.#close(called, data.status);
    const to = addressOf(this.bot, called);
    if (to && data.expiresAt) await this.#write(called, () => postPrompt(this.bot, called, to));
  }

  /** Resolves once Kith has the decision, and gives the press's outcome. */
  async press(press: Press): Promise<string> {
    const { bot } = this;
    const { callId } = press;
    const { outcome, answer, ended } = await this.#decisions.run(callId, async () => {
      const verdict = await decide(bot, press);
      if (verdict.outcome === 'accepted' && isByOperator(bot, press)) this.#deciders.set(callId, press.user.name);
      return verdict;
    });
    await confirmLease(bot);
    // An answer is of use only at once, so it gets one try.
    await press.answer(answer).catch((error: unknown) => {
      if (!(error instanceof PlatformError)) throw error;
      bot.log.warn({ ...idsOf(bot), error: error.message }, 'A press could not be answered');
    });
    if (ended) bot.spawn(this.#close({ ...ended, callId }, ended.status));
    if (outcome === 'gone') bot.spawn(removePrompt(bot, press).catch(ignoring(...GONE)));
    return outcome;
  }

  async #write({ approval, callId }: Called, work: () => Promise<void>): Promise<void> {
    await this.#writes.run(approval === 'operator' ? approval : callId, work).catch(ignoring(...GONE));
  }

  async #close(called: Called, status: ActionCall['status']): Promise<void> {
    const to = addressOf(this.bot, called);
    if (!to) return;
    await this.#write(called, async () => {
      await this.#decisions.settled(called.callId);
      await closePrompt(this.bot, called, to, endingOf(status, this.#deciders.get(called.callId)));
    });
  }
}
