import {
  Config,
  invalidRequest,
  KithError,
  type KithEvent,
  NewPersona,
  type Pace,
  parseRequest,
  SILENT,
} from '@kith/contracts';
import * as engine from '@kith/engine';
import { ModelError, type ModelErrorCode } from '@kith/models';
import { Exchange } from './input.ts';
import { createMemoryStore, databaseOf, type MemoryStore } from './memory-store.ts';
import { type ModelsByPurpose, modelsOf } from './models.ts';
import { type Reply, spokenIn } from './reply.ts';

export interface PersonaOptions {
  /** Without one, memories last as long as the persona. */
  memory?: MemoryStore;
  models?: ModelsByPurpose;
  timezone?: string;
  pace?: Pace;
}

/** Where a persona is stored. Pass its `id` to the constructor to load the persona again. */
export interface Space {
  id: string;
  displayName: string;
}

/** One persona inside your own program. It runs the same steps as the workers, with no server and no queue. */
export class Persona {
  readonly #options: PersonaOptions;
  readonly #store: Promise<MemoryStore>;
  readonly #ready: Promise<{ space: Space; base: Omit<engine.Engine, 'clock'> }>;

  constructor(displayName: string, seed: string, options?: PersonaOptions);
  constructor(spaceId: string, options: PersonaOptions);
  constructor(first: string, second: string | PersonaOptions, third?: PersonaOptions) {
    const seed = typeof second === 'string' ? second : undefined;
    this.#options = (typeof second === 'string' ? third : second) ?? {};
    this.#store = this.#options.memory ? Promise.resolve(this.#options.memory) : createMemoryStore();
    this.#ready = this.#open(first, seed);
    this.#ready.catch(() => {});
  }

  async #open(
    nameOrId: string,
    seed: string | undefined,
  ): Promise<{ space: Space; base: Omit<engine.Engine, 'clock'> }> {
    const { models, timezone, pace } = this.#options;
    const db = databaseOf(await this.#store);
    if (!db) throw invalidRequest([{ path: 'memory', message: 'Must come from `await createMemoryStore()`' }]);
    const base = {
      db,
      random: Math.random,
      log: SILENT,
      models: modelsOf(models),
      config: Config.parse({ userMessagesPerMinute: 0, loopReplies: 0 }),
    };
    const kith = { ...base, clock: new engine.ManualClock(Date.now()) };
    if (seed === undefined)
      return { base, space: { id: nameOrId, displayName: (await engine.getPersona(kith, nameOrId)).displayName } };

    const { value, due } = await engine.createPersona(
      kith,
      parseRequest(NewPersona, { displayName: nameOrId, seed, timezone, pace }),
    );
    for (const step of due) await engine.STEPS.prepare.run(kith, step);
    return { base, space: { id: value.id, displayName: value.displayName } };
  }

  /** Resolves once the persona is prepared or loaded. */
  async ready(): Promise<Space> {
    return (await this.#ready).space;
  }

  /** Answers the user's latest messages. It does not wait: the delays are yours to play out. */
  async sendMessage(exchange: Exchange): Promise<Reply> {
    const { datetime, messageHistory, userId } = parseRequest(Exchange, exchange);
    if (messageHistory.at(-1)?.sender !== 'user')
      throw invalidRequest([{ path: 'messageHistory', message: 'Must end with a message from the user' }]);
    const { space, base } = await this.#ready;
    const lines = messageHistory.map(({ sender, time, content }) => ({ author: sender, at: time, text: content }));
    const { events, memories } = await engine.answerAlone(
      { ...base, clock: new engine.ManualClock(datetime) },
      space.id,
      userId,
      lines,
    );
    return { ...blockage(events), ...spokenIn(events, datetime), usedMemories: memories, toolCallsExecuted: [] };
  }

  /** Closes the memory store if the persona made it. One that you passed in is yours to close. */
  async close(): Promise<void> {
    await this.#ready.catch(() => {});
    if (!this.#options.memory) await (await this.#store).close();
  }
}

function blockage(events: KithEvent[]): Pick<Reply, 'blocked' | 'blockedReason' | 'blockedUntil'> {
  const last = events.findLast(({ type }) => type.startsWith('turn.'));
  if (last?.type === 'turn.failed') {
    const { code, detail } = last.data;
    throw code.startsWith('model_')
      ? new ModelError(code as ModelErrorCode, detail)
      : new KithError('internal', detail);
  }
  if (last?.type !== 'turn.deferred') return { blocked: false };
  return {
    blocked: true,
    blockedReason: last.data.reason,
    ...(last.data.until ? { blockedUntil: last.data.until } : {}),
  };
}
