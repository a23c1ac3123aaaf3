// Every write to the platform goes through here, so that each is paced, retried and made under the lease.
import { createHash } from 'node:crypto';
import { type Bot, idsOf } from '../bot.ts';
import { botNameOf, channelKeyOf } from '../names.ts';
import { type Address, type Outgoing, PlatformError } from '../platform.ts';
import { asRefusal, withRetries } from '../retries.ts';

export async function confirmLease({ lease, signal }: Bot): Promise<void> {
  await lease.confirm();
  signal.throwIfAborted();
}

/** Makes the `key` of an outgoing message from what tells it from all others. */
export const keyOf = (bot: Bot, ...parts: (string | number)[]): string =>
  createHash('sha256')
    .update(JSON.stringify([botNameOf(bot), ...parts]))
    .digest('hex')
    .slice(0, 24);

/** Makes an edit, a deletion or a reaction, and tells whether the platform accepted it. */
export async function change(
  bot: Bot,
  to: Address,
  kind: 'edit' | 'deletion' | 'reaction',
  write: () => Promise<void>,
): Promise<boolean> {
  const attempt = (): Promise<void> => confirmLease(bot).then(write);
  // Platforms count an edit as a message, and have limits of their own for the rest.
  const refusal = await withRetries(bot, kind === 'edit' ? () => bot.pacer.run(to, attempt) : attempt).catch(asRefusal);
  if (refusal) bot.log.warn({ ...idsOf(bot), kind, error: refusal.message }, 'The platform refuses a change');
  return !refusal;
}

export interface Sending {
  /** When an earlier process began to send this message, if it recorded no outcome. */
  since?: number | undefined;
  /** Runs just before each try. It calls the message off by throwing. */
  check?(): Promise<unknown>;
  /** Stores when the first try begins. It is called only if the platform can look for a message. */
  intend?(since: number): Promise<void>;
  /** Stores the platform's id. Arrivals that name a message of this chat wait for it. */
  record?(id: string): Promise<void>;
}

/**
 * Sends one message, and gives its id or the platform's refusal. After a try with an unknown outcome, it looks for
 * the message before it sends it again.
 */
export function send(bot: Bot, to: Address, message: Outgoing, sending: Sending = {}): Promise<string | PlatformError> {
  const { platform, meter } = bot;
  let { since } = sending;
  let mayBeShown = since !== undefined;

  async function record(id: string): Promise<string> {
    meter.sent('sent');
    await sending.record?.(id);
    return id;
  }

  function noteFailure(error: unknown): never {
    if (error instanceof PlatformError) {
      meter.sent(error.kind);
      // Only a rate limit says for certain that the message was not taken.
      mayBeShown ||= error.retryAfterSeconds === undefined;
    }
    throw error;
  }

  async function attempt(): Promise<string> {
    await sending.check?.();
    if (platform.findSent && since === undefined) {
      since = Date.now();
      await sending.intend?.(since);
    }
    return bot.sending.run(channelKeyOf(to), async () => {
      const found = mayBeShown && (await platform.findSent?.(to, message, since ?? 0).catch(asRefusal));
      if (typeof found === 'string') return record(found);
      await confirmLease(bot);
      return record(await platform.send(to, message).catch(noteFailure));
    });
  }

  return withRetries(bot, () => bot.pacer.run(to, attempt)).catch(asRefusal);
}
