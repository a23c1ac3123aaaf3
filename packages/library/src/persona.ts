import {
  type Availability,
  DAY,
  type Day,
  type Instant,
  invalidRequest,
  iso,
  LIMITS,
  type Memory,
  type Mode,
  type Outlook,
  type PlanScope,
  parseRequest,
} from '@kith/contracts';
import * as engine from '@kith/engine';
import type { z } from 'zod';
import { Calls } from './calls.ts';
import * as input from './input.ts';
import { createMemoryStore } from './memory-store.ts';
import { modelsOf } from './models.ts';
import { OPEN_STORES } from './open-stores.ts';
import { createSpace, type EngineWithoutClock, engineOn, loadSpace } from './opening.ts';
import { toReply } from './reply.ts';
import type {
  Exchange,
  FactOptions,
  ForUser,
  MemoryStore,
  Opening,
  Override,
  PersonaOptions,
  Reply,
  Space,
  Time,
} from './types.ts';

type Work<T> = (kith: engine.JumpingEngine, id: string) => Promise<T>;

async function scopeOf(kith: engine.Engine, personaId: string, userId: string | undefined): Promise<engine.Scope> {
  if (userId === undefined) return { of: 'persona', id: personaId };
  return { of: 'conversation', id: (await engine.openConversation(kith, { personaId, userId })).value.id };
}

/** An override with no start begins at this instant, which is before any time that a caller names. */
const ALWAYS: Instant = 2 * DAY;

function shown({ current, next }: Outlook): Outlook {
  return { current: current.from === iso(ALWAYS) ? { ...current, from: null } : current, next };
}

/** One persona inside your own program. It runs the same steps as the workers, with no server and no queue. */
export class Persona {
  readonly #options: PersonaOptions;
  readonly #calls = new Calls('persona');
  readonly #opened: Promise<{ space: Space; base: EngineWithoutClock; calls: Calls }>;
  #ownStore: MemoryStore | undefined;

  constructor(displayName: string, seed: string, options?: PersonaOptions);
  constructor(spaceId: string, options: PersonaOptions);
  constructor(first: string, second: string | PersonaOptions, third?: PersonaOptions) {
    const seed = typeof second === 'string' ? second : undefined;
    this.#options = (typeof second === 'string' ? third : second) ?? {};
    this.#opened = this.#open(first, seed);
    // Every method rejects with this failure later, so it must not count as an unhandled rejection now.
    this.#opened.catch(() => this.#ownStore?.close());
  }

  async #open(
    first: string,
    seed: string | undefined,
  ): Promise<{ space: Space; base: EngineWithoutClock; calls: Calls }> {
    const options = this.#options;
    parseRequest(input.Options, options);
    const models = modelsOf(options.models);
    if (seed === undefined && !options.memory)
      throw invalidRequest([{ path: 'memory', message: 'Required to load a persona. To create one, give a seed' }]);
    if (!options.memory) this.#ownStore = await createMemoryStore();
    const memory = options.memory ?? this.#ownStore;
    const store = memory && OPEN_STORES.get(memory);
    if (!store) throw invalidRequest([{ path: 'memory', message: 'Must come from `await createMemoryStore()`' }]);

    const base = engineOn(store.db, models, options);
    const kith = { ...base, clock: new engine.ManualClock(Date.now()) };
    const space = await store.calls.run(() =>
      seed === undefined ? loadSpace(kith, first, options) : createSpace(kith, first, seed, options),
    );
    return { space, base, calls: store.calls };
  }

  /**
   * Runs `work` on an engine whose clock starts at `now`. Calls with the same `serialKey` run one at a time, even
   * across two objects for one persona.
   */
  #at<T>(now: Instant, work: Work<T>, { serialKey }: { serialKey?: string } = {}): Promise<T> {
    return this.#calls.run(async () => {
      const { space, base, calls } = await this.#opened;
      const kith = { ...base, clock: new engine.ManualClock(now) };
      return calls.run(() => work(kith, space.id), serialKey && JSON.stringify([space.id, serialKey]));
    });
  }

  #request(personaId: string, exchange: z.output<typeof input.Exchange>): engine.InlineRequest {
    const { userId, messageHistory, getLatestMessageHistory: ask = this.#options.getLatestMessageHistory } = exchange;
    const latest =
      ask &&
      (async (): Promise<engine.PastLine[]> =>
        parseRequest(input.Latest, { getLatestMessageHistory: await ask({ userId }) }).getLatestMessageHistory);
    return { personaId, userId, history: messageHistory, latest };
  }

  async #plan(scope: PlanScope, datetime: Time, instruction: string | undefined): Promise<Day[]> {
    const plan = parseRequest(input.Plan, { datetime, instruction });
    return this.#at(
      plan.datetime,
      (kith, id) => engine.planInline(kith, id, { scope, instruction: plan.instruction }),
      { serialKey: 'schedule' },
    );
  }

  async #prune(cutoff: Time, { by }: { by: 'start' | 'end' }): Promise<number> {
    const before = parseRequest(input.Cutoff, { cutoff }).cutoff;
    const { value } = await this.#at(Date.now(), (kith, id) => engine.pruneSchedule(kith, id, { before, by }), {
      serialKey: 'schedule',
    });
    return value.deleted;
  }

  /** Resolves once the persona is prepared or loaded. */
  async ready(): Promise<Space> {
    return (await this.#opened).space;
  }

  /** Answers the user's messages at the end of the history. It does not wait: the delays are yours to play out. */
  async sendMessage(exchange: Exchange): Promise<Reply> {
    const asked = parseRequest(input.Question, exchange);
    const work: Work<Reply> = (kith, id) => engine.answerInline(kith, this.#request(id, asked), toReply);
    return this.#at(asked.datetime, work, { serialKey: `user ${asked.userId}` });
  }

  /** Has the persona write first. */
  async startConversation(opening: Opening): Promise<Reply> {
    const { instruction, ...asked } = parseRequest(input.Opening, opening);
    const work: Work<Reply> = (kith, id) =>
      engine.openInline(kith, { ...this.#request(id, asked), instruction }, toReply);
    return this.#at(asked.datetime, work, { serialKey: `user ${asked.userId}` });
  }

  /** Turns the messages that no earlier sleep has read into facts. Returns the new facts. */
  async sleepMemory(exchange: Omit<Opening, 'instruction' | 'getLatestMessageHistory'>): Promise<Memory[]> {
    const { datetime, userId, messageHistory } = parseRequest(input.Opening, exchange);
    return this.#at(datetime, (kith, id) => engine.sleepInline(kith, id, userId, messageHistory), {
      serialKey: `user ${userId}`,
    });
  }

  /** Adds a fact. With `userId` it is about that user, and without one the persona knows it in every chat. */
  async remember(fact: string | (FactOptions & { text: string }), options: FactOptions = {}): Promise<Memory> {
    const given = typeof fact === 'string' ? { ...options, text: fact } : { ...options, ...fact };
    const { userId, ...rest } = parseRequest(input.Fact, given);
    const { value } = await this.#at(Date.now(), async (kith, id) =>
      engine.addMemory(kith, await scopeOf(kith, id, userId), rest),
    );
    return value;
  }

  /** Plans the day after `datetime`, in the persona's time zone. */
  async createDailySchedule(datetime: Time, instruction?: string): Promise<Day> {
    return (await this.#plan('day', datetime, instruction))[0] as Day;
  }

  /** Plans seven days, from the day after `datetime`. */
  createWeeklySchedule(datetime: Time, instruction?: string): Promise<Day[]> {
    return this.#plan('week', datetime, instruction);
  }

  /** Outlines thirty days, from the day after `datetime`. Later daily plans follow the outline. */
  createMonthlySchedule(datetime: Time, instruction?: string): Promise<Day[]> {
    return this.#plan('month', datetime, instruction);
  }

  /**
   * Lists the days that have a plan or an outline. Both ends count, and each may be a local date such as `2027-01-31`.
   */
  listSchedule(range?: { from?: Time | undefined; until?: Time | undefined }): Promise<Day[]>;
  listSchedule(from: Time, until?: Time): Promise<Day[]>;
  async listSchedule(first: object | Time = {}, until?: Time): Promise<Day[]> {
    const range = parseRequest(
      input.Range,
      typeof first === 'string' || first instanceof Date ? { from: first, until } : first,
    );
    return this.#at(Date.now(), async (kith, id) => {
      const days: Day[] = [];
      let cursor: string | undefined;
      do {
        const page = await engine.listSchedule(kith, id, { ...range, routine: false, limit: LIMITS.page, cursor });
        days.push(
          ...page.data.filter(({ source, blocks, outline }) => source === 'manual' || outline || blocks.length > 0),
        );
        cursor = page.nextCursor ?? undefined;
      } while (cursor);
      return days;
    });
  }

  /** Deletes the planned blocks that start before the cutoff, and returns how many it deleted. */
  deleteSchedulesBefore(cutoff: Time): Promise<number> {
    return this.#prune(cutoff, { by: 'start' });
  }

  /** Deletes the planned blocks that have ended by the cutoff, and returns how many it deleted. */
  deleteSchedulesOlderThan(cutoff: Time): Promise<number> {
    return this.#prune(cutoff, { by: 'end' });
  }

  /**
   * Returns the persona's today and tomorrow as stretches of one mode, by its plans and routine. Overrides are left
   * out.
   */
  async getTodayScheduledAvailability(datetime: Time = new Date()): Promise<Availability[]> {
    return this.#at(parseRequest(input.Moment, { datetime }).datetime, async (kith, id) => {
      const stretches = await engine.scheduledAvailability(kith, id);
      engine.observe(kith, 'persona.availability.refreshed', { stretches });
      return stretches;
    });
  }

  /** Returns what the persona is doing at `datetime`, and what comes next. */
  async getAvailability(datetime: Time = new Date(), options: ForUser = {}): Promise<Outlook> {
    const { datetime: at, userId } = parseRequest(input.Moment, { ...options, datetime });
    return shown(await this.#at(at, async (kith, id) => engine.getAvailability(kith, await scopeOf(kith, id, userId))));
  }

  /** Overrides the schedule. Returns the outlook from the start of the override. */
  async setAvailability(override: Override | Mode): Promise<Outlook> {
    const { userId, ...given } = parseRequest(
      input.Override,
      typeof override === 'string' ? { mode: override } : override,
    );
    return this.#at(given.from ?? ALWAYS, async (kith, id) => {
      const scope = await scopeOf(kith, id, userId);
      const outlook = shown((await engine.setAvailability(kith, scope, given)).value);
      engine.observe(kith, 'persona.availability.refreshed', outlook.current);
      return outlook;
    });
  }

  /** Removes the overrides, so that the schedule applies again. */
  async clearAvailability(options: ForUser = {}): Promise<void> {
    const { userId } = parseRequest(input.ForUser, options);
    await this.#at(Date.now(), async (kith, id) => engine.clearAvailability(kith, await scopeOf(kith, id, userId)));
  }

  /**
   * Waits for the calls in flight, and closes the memory store if the persona made it. A store that you passed in stays
   * open.
   */
  async close(): Promise<void> {
    await Promise.allSettled([this.#calls.close(), this.#opened]);
    await this.#ownStore?.close();
  }
}
