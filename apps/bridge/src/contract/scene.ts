import { KithClient } from '@kith/client';
import { Config, type Log } from '@kith/contracts';
import { BridgeScene } from '@kith/fixtures/bridge-scene';
import type { BridgedKith } from '@kith/fixtures/bridged-kith';
import { type ChatImitation, Inbox } from '@kith/testkit';
import { Monitor, runBridge } from '../index.ts';

/** How `vi.waitFor` waits for a change of which no event tells. */
export const POLLING = { timeout: 300_000, interval: 250 };

/** A scene whose bridge runs in this process. */
export class Scene extends BridgeScene {
  readonly logged = new Inbox<string>();
  readonly monitor = new Monitor();
  /** Whether the bridge's key is bound to the bot's personas. */
  boundKey = true;
  /** Stands between the bridge and each of its requests to Kith. */
  onRequest: (request: { method: string; path: string }, pass: () => Promise<Response>) => Promise<Response> = (
    _,
    pass,
  ) => pass();
  /** Settles when the bridge ends. */
  running: Promise<void> | undefined;
  #stopping = new AbortController();

  /** Starts the bridge, and waits until it listens. Its key has the least role that the settings need. */
  async start(settings: object = {}): Promise<void> {
    const personaIds = this.boundKey ? [this.host, ...this.cast].map(({ id }) => id) : undefined;
    const role = 'approvals' in settings ? 'admin' : 'chat';
    const { key } = await this.api.post<{ key: string }>('/v1/keys', { role, personaIds });
    const kith = new KithClient({
      url: this.api.url,
      apiKey: key,
      retries: 0,
      fetch: (url, init) =>
        this.onRequest({ method: init?.method?.toUpperCase() ?? 'GET', path: new URL(String(url)).pathname }, () =>
          fetch(url, init),
        ),
    });
    const note = (fields: object, msg: string): void => this.logged.add(JSON.stringify({ ...fields, msg }, withErrors));
    const log: Log = { debug: note, info: note, warn: note, error: note };
    // No busy machine loses a lease that lasts so long.
    const bridge = { [this.platform.name]: [this.entry(settings)], leaseSeconds: 300 };
    const bots = Config.parse({ bridge }).bridge;
    const before = this.bot.connections.items.length;
    this.#stopping = new AbortController();
    this.running = runBridge({ kith, bots, log, monitor: this.monitor, signal: this.#stopping.signal });
    await Promise.race([this.running, this.bot.connections.until(({ length }) => length > before)]);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.running;
  }
}

/** Writes an error with all that a real log would show of it. */
const withErrors = (_: string, value: unknown): unknown =>
  value instanceof Error ? { ...value, stack: value.stack, cause: value.cause } : value;

/** A case of the contract. It gets a bot, a host persona and two users of its own, and starts the bridge itself. */
export interface Case {
  name: string;
  /** What the platform must be able to do. */
  needs?: keyof ChatImitation['can'];
  only?: ChatImitation['name'];
  /** The host's settings. */
  persona?: object;
  run(scene: Scene, kith: BridgedKith): Promise<void>;
}

/** Makes a case for a direct chat and one for a group. */
export const inBoth = (make: (where: 'direct' | 'group') => Case): Case[] =>
  (['direct', 'group'] as const).map((where) => {
    const made = make(where);
    return { ...made, name: `${made.name} (${where})` };
  });
