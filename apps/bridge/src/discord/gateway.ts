// Keeps a shard connected: it resumes where it can, and starts sessions no faster than Discord allows.
import { setTimeout as sleep } from 'node:timers/promises';
import { type APIGatewayBotInfo, GatewayCloseCodes as Close, GatewayIntentBits as Intent } from '@discordjs/core';
import type { SessionInfo } from '@discordjs/ws';
import type { DiscordBot, Log } from '@kith/contracts';
import { PlatformError } from '../platform.ts';
import { type Listener, runConnection } from './connection.ts';
import { TOKEN_REFUSED } from './failure.ts';
import { jitteredBackoffMs, type Requests } from './requests.ts';

/** Discord takes one identify in five seconds from each of a bot's buckets of shards. */
const IDENTIFY_GAP_MS = 5200;
/** A connection that lasted this long ends a run of failures. */
const STEADY_MS = 10_000;

const FATAL: Record<number, string> = {
  [Close.AuthenticationFailed]: TOKEN_REFUSED,
  [Close.DisallowedIntents]:
    'Discord does not let the bot read messages. On the Bot page of the Developer Portal, turn on "Message Content Intent" under "Privileged Gateway Intents". A bot with "groups: false" does not need it',
  [Close.InvalidIntents]: "Discord no longer accepts the bridge's gateway intents. Upgrade Kith",
  [Close.InvalidAPIVersion]: "Discord no longer accepts the bridge's version of its gateway. Upgrade Kith",
};

export class Gateway {
  /** When each bucket may next identify. */
  readonly #identifyAt = new Map<number, number>();

  constructor(
    private readonly settings: DiscordBot,
    private readonly requests: Requests,
    private readonly log: Log,
  ) {}

  async describe(signal: AbortSignal): Promise<APIGatewayBotInfo> {
    const info = await this.requests.read((api, options) => api.gateway.getBot(options), signal);
    if (!info) throw new PlatformError('unusable', "Discord did not give its gateway's address. Check apiUrl");
    return info;
  }

  /** Resolves when Discord wants another number of shards. It rejects when `signal` aborts or the bot is unusable. */
  async run(
    shard: { id: number; gateway: APIGatewayBotInfo; session: SessionInfo | undefined },
    listener: Listener & { closed(): void },
    signal: AbortSignal,
  ): Promise<void> {
    const { gateway, id: shardId } = shard;
    let { session } = shard;
    const dispatch: Listener['dispatch'] = (event, after) => {
      session = after;
      listener.dispatch(event, after);
    };
    for (let failures = 0; ; failures++) {
      if (!session) await this.#waitToIdentify(shardId, signal);
      const login = { token: this.settings.token, intents: this.#intents(), gateway, shardId, session };
      const openedAt = Date.now();
      const {
        code = 0,
        reached,
        sessionLost,
      } = await runConnection(login, { dispatch, alive: listener.alive }, signal);
      listener.closed();
      signal.throwIfAborted();
      if (FATAL[code]) throw new PlatformError('unusable', FATAL[code]);
      if (code === Close.ShardingRequired || code === Close.InvalidShard) return;
      if (sessionLost || code === Close.SessionTimedOut) session = undefined;
      // The session's own server may be gone, and the main one can resume it too.
      if (session && !reached) session = { ...session, resumeURL: gateway.url };
      if (reached && Date.now() - openedAt > STEADY_MS) failures = 0;
      const level = failures > 1 ? 'warn' : 'info';
      this.log[level]({ shard: shardId, code, resumes: Boolean(session) }, "Reconnecting to Discord's gateway");
      await sleep(jitteredBackoffMs(failures), undefined, { signal });
    }
  }

  #intents(): number {
    const direct = Intent.Guilds | Intent.DirectMessages | Intent.DirectMessageReactions;
    if (this.settings.groups === false) return direct;
    return direct | Intent.GuildMessages | Intent.GuildMessageReactions | Intent.MessageContent;
  }

  /** Discord resets the token of a bot that starts more sessions in a day than it may. */
  async #waitToIdentify(shardId: number, signal: AbortSignal): Promise<void> {
    for (;;) {
      const { session_start_limit: limit } = await this.describe(signal);
      const bucket = shardId % limit.max_concurrency;
      const waitMs = (this.#identifyAt.get(bucket) ?? 0) - Date.now();
      // Every bucket may be about to identify, so there must be a session left for each.
      if (limit.remaining < limit.max_concurrency) {
        const seconds = Math.ceil(limit.reset_after / 1000);
        this.log.error({ seconds }, "The bot has used up today's sessions on Discord, and waits for more");
        await sleep(Math.max(1, seconds) * 1000, undefined, { signal });
      } else if (waitMs > 0) await sleep(waitMs, undefined, { signal });
      else return void this.#identifyAt.set(bucket, Date.now() + IDENTIFY_GAP_MS);
    }
  }
}
