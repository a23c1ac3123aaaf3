import { KithError } from '@kith/contracts';
import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import type { Meter } from '../meter.ts';

/** A bot is `starting` also while it cannot reach Kith, and `disconnected` if it has the lease but not the platform. */
const STATES = ['starting', 'standby', 'running', 'disconnected', 'failed'] as const;
type State = (typeof STATES)[number];

export interface BotMonitor extends Meter {
  enter(state: State): void;
  lostLease(): void;
}

/** A bridge process's health and metrics. No label names a persona, a bot or a user, so the series stay few. */
export class Monitor {
  readonly #registry = new Registry();
  readonly #states = new Map<BotMonitor, State>();
  readonly #bots = new Gauge(this.#about('bots', "This process's bots, by state.", 'state'));
  readonly #received = new Counter(this.#about('received_total', 'Arrivals that are settled.', 'type', 'outcome'));
  readonly #sent = new Counter(this.#about('sent_total', 'Tries to send a message.', 'outcome'));
  readonly #waiting = new Gauge(this.#about('waiting', 'What waits for Kith (in) or the platform (out).', 'direction'));
  readonly #lost = new Counter(this.#about('leases_lost_total', 'Leases that were lost, and not handed over.'));
  #scraped = false;

  #about(
    name: string,
    help: string,
    ...labels: string[]
  ): ConstructorParameters<typeof Counter>[0] & { collect?: never } {
    return { name: `kith_bridge_${name}`, help, labelNames: ['platform', ...labels], registers: [this.#registry] };
  }

  addBot(platform: string): BotMonitor {
    const bot: BotMonitor = {
      enter: (state) => {
        const before = this.#states.get(bot);
        if (before) this.#bots.dec({ platform, state: before });
        this.#bots.inc({ platform, state });
        this.#states.set(bot, state);
      },
      connected: (open) => {
        // An adapter may report its socket's end after the bot has lost its lease.
        if (this.#states.get(bot) === (open ? 'disconnected' : 'running')) bot.enter(open ? 'running' : 'disconnected');
      },
      lostLease: () => this.#lost.inc({ platform }),
      received: (type, outcome) => this.#received.inc({ platform, type, outcome }),
      sent: (outcome) => this.#sent.inc({ platform, outcome }),
      waiting: (direction, change) => this.#waiting.inc({ platform, direction }, change),
    };
    for (const state of STATES) this.#bots.inc({ platform, state }, 0);
    for (const direction of ['in', 'out'] as const) bot.waiting(direction, 0);
    this.#lost.inc({ platform }, 0);
    bot.enter('starting');
    return bot;
  }

  /** Counts the bots by state. Throws unless one runs or stands by, so one platform's outage leaves a process ready. */
  readiness(): { status: 'ok'; bots: Partial<Record<State, number>> } {
    const bots: Partial<Record<State, number>> = {};
    for (const state of this.#states.values()) bots[state] = (bots[state] ?? 0) + 1;
    if (bots.running || bots.standby) return { status: 'ok', bots };
    const counts = Object.entries(bots).map(([state, count]) => `${count} ${state}`);
    throw new KithError('unavailable', `No bot runs or stands by: ${counts.join(', ')}. The log says why.`);
  }

  scrape(): Promise<string> {
    // The default metrics keep a timer running, so they start only at the first scrape.
    if (!this.#scraped) collectDefaultMetrics({ register: this.#registry });
    this.#scraped = true;
    return this.#registry.metrics();
  }
}
