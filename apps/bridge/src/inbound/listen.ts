import type { Bot } from '../bot.ts';
import { type Cursor, cursorOf } from '../cursors.ts';
import { botNameOf, takesPartIn } from '../names.ts';
import type { Arrival, Incoming, Intake } from '../platform.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { Heard } from './heard.ts';
import { Inbox } from './inbox.ts';
import type { Settled } from './job.ts';
import { Marks } from './marks.ts';
import { Notices } from './notices.ts';

/** Gives the result of `work`, or rejects as soon as the bot stops. A failure of `work` stops the bot. */
function untilStopped<T>({ signal, spawn }: Bot, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    work.then(
      (value) => {
        signal.removeEventListener('abort', stop);
        resolve(value);
      },
      (error: unknown) => spawn(Promise.reject(error)),
    );
  });
}

/** Passes what happens on the platform on to Kith, until the bot stops. */
export async function listen(bot: Bot, prompts: Prompts): Promise<void> {
  const { meter, signal } = bot;
  const [inbox, notices, heard, marks] = [new Inbox(bot), new Notices(bot), new Heard(bot), new Marks(bot)];

  /** Has a stop wait for a write. */
  function finishing(write: Promise<void>): Promise<void> {
    bot.spawn(write);
    return write;
  }

  async function takeOnce(message: Incoming): Promise<Settled> {
    if (marks.has(message)) return { outcome: 'repeated' };
    const settled = await inbox.take(message);
    await finishing(marks.add(message));
    return settled;
  }

  async function settle(arrival: Arrival): Promise<string> {
    if (arrival.type === 'press') return prompts.press(arrival);
    if (arrival.type !== 'blocked' && arrival.address.kind === 'group' && !takesPartIn(bot, arrival.address.channelId))
      return 'ignored';
    const { outcome, notice } = await (arrival.type === 'message'
      ? heard.during(arrival, () => takeOnce(arrival))
      : inbox.take(arrival));
    if (notice) notices.tell(arrival, notice);
    return outcome;
  }

  const kept = (name: string): Cursor => cursorOf(bot, `${botNameOf(bot)}:kept:${name}`);
  const intake: Intake = {
    async take(arrival) {
      meter.waiting('in', 1);
      const outcome = await untilStopped(bot, settle(arrival)).finally(() => meter.waiting('in', -1));
      meter.received(arrival.type, outcome);
    },
    makeRoom: () => inbox.makeRoom(),
    heardUntil: (at) => heard.advance(at),
    missed: () => untilStopped(bot, heard.missed()),
    keep: (name, value) => finishing(value === '' ? kept(name).delete() : kept(name).write(value, { lastTry: true })),
    kept: (name) => untilStopped(bot, kept(name).read()),
    connected: (open) => meter.connected(open),
  };

  await Promise.all([heard.load(), marks.load()]);
  bot.spawn(heard.keepStoring());
  try {
    await bot.platform.listen(intake, signal);
  } finally {
    bot.spawn(heard.store());
  }
}
