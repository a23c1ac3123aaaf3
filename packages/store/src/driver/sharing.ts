import type { Transaction, Work } from '../database/database.ts';
import { isDown } from './errors.ts';
import type { Pipeline } from './pipeline.ts';

// Under load, most of what a small transaction costs is the same however much it does: round trips and the
// commit. So work on different conversations that arrives together shares one. A member never waits for
// another's conversation and never fails for another's fault: in either case it runs again in a transaction of its own.

interface Member {
  work: Work<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export interface Transactions {
  unshared<T>(work: Work<T>): Promise<T>;
  /** Runs the members' transaction once. If it fails, each member runs again unshared. */
  shared<T>(work: (tx: Pipeline) => Promise<T>): Promise<T>;
}

const MOST_MEMBERS = 32;

/** A shared transaction that takes longer than this no longer keeps the next one waiting. */
const PATIENCE_MS = 250;

const RUN_UNSHARED = new Error('This work needs a transaction of its own.');

type Outcome = { value: unknown } | { error: unknown };

/** Runs one member. If it fails before it has written, it only leaves. If it fails later, all members must roll back. */
async function runMember(pipeline: Pipeline, claimed: Set<string>, { work }: Member): Promise<Outcome> {
  let [wrote, left] = [false, false];
  const tx: Transaction = {
    query(query, values) {
      if (left) return Promise.reject(RUN_UNSHARED);
      wrote ||= typeof query === 'string' || query.key !== null;
      return pipeline.query(query, values, tx);
    },
    defer: (statement) => pipeline.defer(statement),
    shared: {
      claim(key) {
        if (key === undefined || claimed.has(key)) throw RUN_UNSHARED;
        claimed.add(key);
      },
    },
    connection: { query: () => Promise.reject(RUN_UNSHARED) },
  };
  try {
    return { value: await work(tx) };
  } catch (error) {
    left = true;
    if (wrote || pipeline.failed) throw error;
    return { error };
  }
}

async function runTogether({ unshared, shared }: Transactions, members: Member[]): Promise<void> {
  const claimed = new Set<string>();
  let used: Pipeline | undefined;
  const outcomes = await shared((pipeline) => {
    used = pipeline;
    return Promise.all(members.map((member) => runMember(pipeline, claimed, member)));
  }).catch((error: unknown): Outcome[] =>
    members.map(() => ({ error: used?.mayHaveCommitted || isDown(error) ? error : RUN_UNSHARED })),
  );
  for (const [at, { work, resolve, reject }] of members.entries()) {
    const outcome = outcomes[at] as Outcome;
    if ('value' in outcome) resolve(outcome.value);
    else if (outcome.error === RUN_UNSHARED) unshared(work).then(resolve, reject);
    else reject(outcome.error);
  }
}

/** Groups one kind of work. Work that comes during a transaction shares the next one, so a lone caller waits for nobody. */
export class Sharing {
  readonly #waiting: Member[] = [];
  #busy = false;

  constructor(private readonly transactions: Transactions) {}

  run<T>(work: Work<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ work, resolve, reject });
      if (!this.#busy) this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#busy = true;
    do {
      await new Promise(setImmediate);
      const running: Promise<void>[] = [];
      while (this.#waiting.length > 0)
        running.push(runTogether(this.transactions, this.#waiting.splice(0, MOST_MEMBERS)));
      await new Promise((resolve) => {
        const timer = setTimeout(resolve, PATIENCE_MS);
        Promise.all(running).then(() => resolve(clearTimeout(timer)));
      });
    } while (this.#waiting.length > 0);
    this.#busy = false;
  }
}
