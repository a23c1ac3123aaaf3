// How far a shard has got. Discord has no acknowledgements, so a kept sequence number stands in for them.
import type { APIGatewayBotInfo } from '@discordjs/core';
import type { SessionInfo } from '@discordjs/ws';
import type { Log } from '@kith/contracts';
import type { Intake } from '../platform.ts';

/** The shortest time between two writes of the session. A crash repeats that much, which is harmless. */
const KEEP_GAP_MS = 1000;

/** Work that ends in any order, and is reported in the order in which it began. */
export class InOrder<T> {
  readonly #open = new Set<{ value: T; done: boolean }>();

  constructor(private readonly report: (value: T) => void) {}

  /** Gives the function that ends this piece of work. */
  begin(value: T): () => void {
    const entry = { value, done: false };
    this.#open.add(entry);
    return () => {
      entry.done = true;
      for (const oldest of this.#open) {
        if (!oldest.done) return;
        this.#open.delete(oldest);
        this.report(oldest.value);
      }
    };
  }
}

/** The session of one shard, as the next process will find it. */
export class KeptSession {
  readonly #name: string;
  #unsaved: SessionInfo | undefined;
  #writing: Promise<void> = Promise.resolve();
  #pause: NodeJS.Timeout | undefined;

  constructor(
    private readonly intake: Intake,
    private readonly log: Log,
    private readonly shardId: number,
    /** A session has the intents that it began with, so one with other settings must not be resumed. */
    private readonly scope: 'direct' | 'groups',
  ) {
    this.#name = `session-${shardId}`;
  }

  async read(gateway: APIGatewayBotInfo): Promise<SessionInfo | undefined> {
    const [scope, shards, sessionId, sequence = '', url = ''] = (await this.intake.kept(this.#name))?.split(' ') ?? [];
    if (scope !== this.scope || Number(shards) !== gateway.shards || !sessionId || !/^\d+$/.test(sequence))
      return undefined;
    // Whoever has a key to Kith can change what is kept, and the bot's token is sent to this address.
    const resumeURL = /^wss:\/\/[\w-]+\.discord\.gg\/?$/.test(url) ? url : gateway.url;
    return { sessionId, sequence: Number(sequence), resumeURL, shardId: this.shardId, shardCount: gateway.shards };
  }

  keep(session: SessionInfo): void {
    this.#unsaved = session;
    if (this.#pause) return;
    this.#writing = this.#writing.then(() => this.#write());
    this.#pause = setTimeout(() => {
      this.#pause = undefined;
      if (this.#unsaved) this.keep(this.#unsaved);
    }, KEEP_GAP_MS);
  }

  /** Writes what is left. Nothing may be kept afterwards. */
  async close(): Promise<void> {
    clearTimeout(this.#pause);
    await this.#writing;
    await this.#write();
  }

  async #write(): Promise<void> {
    const session = this.#unsaved;
    this.#unsaved = undefined;
    if (!session) return;
    const value = [this.scope, session.shardCount, session.sessionId, session.sequence, session.resumeURL].join(' ');
    await this.intake.keep(this.#name, value).catch(() => {
      this.#unsaved ??= session;
      this.log.debug({ shard: this.shardId }, 'The Discord session could not be kept');
    });
  }
}
