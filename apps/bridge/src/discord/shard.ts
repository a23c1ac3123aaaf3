// Gives one shard's dispatches to the intake, in order within each guild or direct chat, and records how far it has got.
import { type APIGatewayBotInfo, type GatewayDispatchPayload, GatewayDispatchEvents as On } from '@discordjs/core';
import type { SessionInfo } from '@discordjs/ws';
import type { DiscordBot, Log } from '@kith/contracts';
import type { Intake } from '../platform.ts';
import { KeyedQueue } from '../queue.ts';
import { Backlog } from './backlog.ts';
import { type ChannelEvent, dispatchReader } from './dispatches.ts';
import type { Gateway } from './gateway.ts';
import type { Reading } from './incoming.ts';
import { InOrder, KeptSession } from './progress.ts';
import { timeOf } from './snowflake.ts';

/** Messages of different guilds can come a little out of order, and Discord's clock is known only roughly. */
const DOUBT_MS = 2000;

export interface ShardWork {
  reading: Reading;
  intake: Intake;
  gateway: Gateway;
  settings: DiscordBot;
  log: Log;
  /** Ends the listening, because of a failure that no retry mends. */
  fail(error: unknown): void;
}

/** It resolves once its arrivals are given to the intake, with the promises of `take`. */
type Handing = Promise<Promise<void>[]>;

/** Runs until Discord wants another number of shards, or rejects as `Gateway.run` does. */
export async function runShard(work: ShardWork, id: number, info: APIGatewayBotInfo): Promise<void> {
  const { reading, intake, settings, log } = work;
  const { requests, directory, signal } = reading;
  const kept = new KeptSession(intake, log, id, settings.groups === false ? 'direct' : 'groups');
  let open = true;
  const finished = new InOrder<SessionInfo>((session) => open && kept.keep(session));
  const heard = new InOrder<number>((at) => open && intake.heardUntil(at));
  const order = new KeyedQueue();
  const readDispatch = dispatchReader(reading, log);
  let backlog: Promise<Backlog | undefined> = Promise.resolve(undefined);

  async function catchUp(guildIds: string[]): Handing {
    const handed = heard.begin(requests.discordTime() - DOUBT_MS);
    backlog = intake.missed().then((missed) => missed && new Backlog(reading, intake, settings.groups, missed));
    const missed = await backlog;
    // A new bot begins now, and must not later go back to what was written just before.
    if (!missed) heard.begin(requests.discordTime())();
    // Discord sends direct messages to the first shard.
    const takes = (await missed?.sweep(guildIds, id === 0)) ?? [];
    handed();
    return takes;
  }

  async function handOver(event: ChannelEvent, guildId: string | undefined): Handing {
    const { channelId, messageId } = event;
    const handed = heard.begin(messageId ? timeOf(messageId) - DOUBT_MS : 0);
    const ofThisSession = backlog;
    // A thread's lines must follow the message that it began from, which is in another channel of the guild.
    const takes = await order.run(guildId ?? channelId, async () => {
      const channel = await directory.channel(channelId, signal);
      if (!channel) {
        log.warn({}, 'An event was left out, because Discord no longer shows its channel to the bot');
        return [];
      }
      const earlier = await (await ofThisSession)?.before(channel);
      const arrivals = messageId && earlier?.ids.has(messageId) ? [] : await event.arrivals(channel);
      return [...(earlier ? [earlier.taken] : []), ...arrivals.map((arrival) => intake.take(arrival))];
    });
    handed();
    return takes;
  }

  async function handle(event: GatewayDispatchPayload): Handing {
    directory.learn(event);
    if (event.t === On.Ready || event.t === On.Resumed) intake.connected(true);
    if (event.t === On.Ready) return catchUp(event.d.guilds.map((guild) => guild.id));
    const inChannel = readDispatch(event);
    return inChannel ? handOver(inChannel, (event.d as { guild_id?: string }).guild_id) : [];
  }

  function dispatch(event: GatewayDispatchPayload, session: SessionInfo): void {
    const finish = finished.begin(session);
    handle(event)
      .then((takes) => Promise.all(takes))
      .then(finish, work.fail);
  }

  const alive = (at: number): void => heard.begin(requests.discordTime(at) - DOUBT_MS)();
  try {
    const shard = { id, gateway: info, session: await kept.read(info) };
    await work.gateway.run(shard, { dispatch, alive, closed: () => intake.connected(false) }, signal);
  } finally {
    open = false;
    await kept.close();
  }
}
