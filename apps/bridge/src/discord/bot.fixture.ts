// A Discord adapter on a local server, with an intake that stands in for the core.
import type { DiscordBot, Log } from '@kith/contracts';
import { type ChatPlace, type ChatUser, DiscordServer, type ImitatedDiscordBot, Inbox } from '@kith/testkit';
import { afterAll, beforeAll } from 'vitest';
import type { Address, Arrival, Incoming, Intake, Platform } from '../platform.ts';
import { connect } from './platform.ts';

export class TestIntake implements Intake {
  readonly arrivals = new Inbox<Arrival>();
  readonly keeps = new Inbox<{ name: string; value: string }>();
  readonly heard = new Inbox<number>();
  readonly states = new Inbox<boolean>();
  gap: Awaited<ReturnType<Intake['missed']>>;
  /** An arrival is settled when this resolves. */
  settle: (arrival: Arrival) => Promise<void> | undefined = () => undefined;

  async take(arrival: Arrival): Promise<void> {
    this.arrivals.add(arrival);
    await this.settle(arrival);
  }

  makeRoom(): void {}

  heardUntil(at: number): void {
    this.heard.add(at);
  }

  async missed(): ReturnType<Intake['missed']> {
    return this.gap;
  }

  async keep(name: string, value: string): Promise<void> {
    this.keeps.add({ name, value });
  }

  async kept(name: string): Promise<string | undefined> {
    return this.keeps.items.findLast((each) => each.name === name)?.value;
  }

  connected(open: boolean): void {
    this.states.add(open);
  }

  message(id: string): Promise<Incoming> {
    return this.arrivals.until(() => this.messages().find(({ messageId }) => messageId === id));
  }

  messages(): Incoming[] {
    return this.arrivals.items.filter((arrival) => arrival.type === 'message');
  }
}

export interface Scene {
  bot: ImitatedDiscordBot;
  user: ChatUser;
  direct: ChatPlace & { to: Address };
  group: ChatPlace & { to: Address };
  intake: TestIntake;
  logs: Inbox<string>;
  /** Makes an adapter that knows nothing yet, as in a new process. */
  adapter(): Promise<Platform>;
  /** Listens with a new adapter, and resolves once it is connected. It rejects if the listening does first. */
  listen(): Promise<{ platform: Platform; ended: Promise<void>; stop(): Promise<void> }>;
}

/** Starts a server for the file's tests. The function that it gives adds a bot with a user and a channel. */
export function useDiscord(): (settings?: Partial<DiscordBot>, server?: DiscordServer) => Scene {
  const shared = new DiscordServer();
  const stops: (() => Promise<void>)[] = [];
  beforeAll(() => shared.start());
  afterAll(async () => {
    await Promise.allSettled(stops.map((stop) => stop()));
    await shared.stop();
  });

  return (settings, server = shared) => {
    const bot = server.addBot();
    const user = bot.addUser('Ada');
    const { id: channelId } = bot.addGroup('general');
    const intake = new TestIntake();
    const logs = new Inbox<string>();
    const line: Log['info'] = (fields, message) => logs.add(`${message} ${JSON.stringify(fields)}`);

    async function adapter(): Promise<Platform> {
      const all = { personaId: 'host', cast: [], groups: true, room: {}, ...settings, ...bot.settings };
      const platform = connect(all, { debug: line, info: line, warn: line, error: line });
      await platform.identify(new AbortController().signal);
      return platform;
    }

    async function listen(): ReturnType<Scene['listen']> {
      const platform = await adapter();
      const stopping = new AbortController();
      const from = intake.states.items.length;
      const ended = platform.listen(intake, stopping.signal);
      const stop = (): Promise<void> => {
        stopping.abort();
        return ended;
      };
      stops.push(stop);
      await Promise.race([ended, intake.states.until((states) => states.includes(true, from))]);
      return { platform, ended, stop };
    }

    const direct = { id: user.id, to: { kind: 'direct', userId: user.id } as const };
    return {
      bot,
      user,
      direct,
      group: { id: channelId, to: { kind: 'group', channelId } },
      intake,
      logs,
      adapter,
      listen,
    };
  };
}
