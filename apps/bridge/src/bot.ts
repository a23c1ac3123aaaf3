import type { KithClient } from '@kith/client';
import { type BotSettings, type Log, MINUTE, type Persona, type Room } from '@kith/contracts';
import type { Lease } from './leases/lease.ts';
import type { Meter } from './meter.ts';
import { Pacer } from './outbound/pacer.ts';
import type { Platform } from './platform.ts';
import { KeyedQueue } from './queue.ts';
import { Recent } from './recent.ts';

export interface BotOptions {
  kith: KithClient;
  log: Log;
  settings: BotSettings;
  platform: Platform;
  identity: Awaited<ReturnType<Platform['identify']>>;
  lease: Lease;
  meter: Meter;
  /** Aborts when the bot stops. No new work starts after that. */
  signal: AbortSignal;
}

/** One running bot, with what its inbound and outbound halves share. */
export interface Bot extends BotOptions {
  /** Keeps the ids of this bot's direct messages apart from those of the persona's earlier bots. */
  idPrefix: string;
  pacer: Pacer;
  /** The sends whose ids Kith may not have yet, by `channelKeyOf`. */
  sending: KeyedQueue;
  rooms: Recent<Room>;
  personas: Recent<Persona>;
  /** Runs work that nobody waits for. Its failure stops the bot, and a stop waits for it. */
  spawn(work: Promise<unknown>): void;
}

export function createBot(options: BotOptions, spawn: Bot['spawn']): Bot {
  return {
    ...options,
    spawn,
    idPrefix: '',
    pacer: new Pacer(options.platform.limits, options.signal),
    sending: new KeyedQueue(),
    rooms: new Recent(MINUTE),
    personas: new Recent(MINUTE),
  };
}

/** What names a bot in the log, also before it has an adapter. */
export interface NamedBot extends Pick<Bot, 'settings'> {
  platform: Pick<Platform, 'name'>;
}

export const idsOf = ({ platform, settings }: NamedBot): Record<string, string> => ({
  platform: platform.name,
  personaId: settings.personaId,
});
