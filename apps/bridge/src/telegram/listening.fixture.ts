// For tests: the adapter on the local server, with an intake that only records.
import type { Log, TelegramBot } from '@kith/contracts';
import { type ChatPlace, type ChatUser, type FakeBot, Inbox, TelegramServer } from '@kith/testkit';
import type { TestContext } from 'vitest';
import type { Address, Arrival, Incoming, Intake, Platform } from '../platform.ts';
import { connect } from './platform.ts';

export class Listening {
  readonly telegram = new TelegramServer();
  readonly bot: FakeBot = this.telegram.addBot();
  readonly ana: ChatUser = this.bot.addUser('Ana');
  readonly direct: ChatPlace = this.bot.directChat(this.ana);
  readonly group: ChatPlace = this.bot.addGroup('Club');
  readonly arrivals = new Inbox<Arrival>();
  readonly logs = new Inbox<string>();
  /** This gets `makeRoom`, `open` and `closed`, as the adapter says them. */
  readonly told = new Inbox<string>();
  /** An arrival is finished once this resolves. */
  store: (arrival: Arrival) => Promise<void> | void = () => {};
  platform!: Platform;
  running: Promise<void> = Promise.resolve();
  readonly #kept = new Map<string, string>();
  #stopping = new AbortController();

  /** Makes a new adapter, as a new process would, and lets it listen. */
  async start(settings: Partial<TelegramBot> = {}): Promise<void> {
    const write = (fields: object, message: string): void => this.logs.add(`${message} ${JSON.stringify(fields)}`);
    const log: Log = { debug: write, info: write, warn: write, error: write };
    const shared = { personaId: 'noor', cast: [], groups: true, room: {} };
    this.platform = connect({ ...shared, ...this.bot.settings, ...settings }, log);
    this.#stopping = new AbortController();
    const { signal } = this.#stopping;
    const stopped = new Promise<never>((_, reject) => signal.addEventListener('abort', reject));
    stopped.catch(() => {});
    const intake: Intake = {
      take: async (arrival) => {
        this.arrivals.add(arrival);
        await Promise.race([this.store(arrival), stopped]);
      },
      makeRoom: () => this.told.add('makeRoom'),
      connected: (open) => this.told.add(open ? 'open' : 'closed'),
      heardUntil: () => {},
      missed: async () => undefined,
      keep: async (name, value) => void this.#kept.set(name, value),
      kept: async (name) => this.#kept.get(name),
    };
    const before = this.bot.connections.items.length;
    await this.platform.identify(signal);
    this.running = this.platform.listen(intake, signal);
    await Promise.race([this.running, this.bot.connections.until(({ length }) => length > before)]);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.running.catch(() => {});
  }

  /** Gives all that has arrived since the last call. A message of its own marks the end. */
  async heard(): Promise<Arrival[]> {
    const last = this.bot.write(this.ana, this.direct, 'the end');
    await this.arrived(last);
    return this.arrivals.items.splice(0).slice(0, -1);
  }

  async arrived(messageId: string): Promise<Incoming> {
    return (await this.arrivals.find((each) => each.type === 'message' && each.messageId === messageId)) as Incoming;
  }
}

export const addressOf = ({ id, threadId }: ChatPlace): Address =>
  id.startsWith('-') ? { kind: 'group', channelId: id, threadId } : { kind: 'direct', userId: id, threadId };

export async function listening({ onTestFinished }: TestContext): Promise<Listening> {
  const scene = new Listening();
  await scene.telegram.start();
  onTestFinished(() => scene.stop().then(() => scene.telegram.stop()));
  await scene.start();
  return scene;
}
