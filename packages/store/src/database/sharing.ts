import { isDown } from './errors.ts';
import type { Mergeable } from './merge.ts';
import type { Pipeline, Transaction } from './transaction.ts';

// Under load, most of what a small transaction costs is the same however much it does: round trips, the commit, and
// starting each statement. So work on different conversations that arrives together shares one. A member never waits for
// another's conversation and never fails for another's fault: in either case it runs again in a transaction of its own.

type Work<T> = (tx: Transaction) => Promise<T>;

interface Member {
  work: Work<unknown>;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export interface Transactions {
  alone<T>(work: Work<T>): Promise<T>;
  /** It is not tried again. */
  shared<T>(work: (tx: Pipeline) => Promise<T>): Promise<T>;
}

const MOST_MEMBERS = 32;

/** A shared transaction that takes longer than this no longer keeps the next one waiting. */
const PATIENCE_MS = 250;

const RUN_ALONE = new Error('This work needs a transaction of its own.');

const onlyReads = (query: string | Mergeable): boolean =>
  (typeof query === 'string' ? query : query.one).startsWith('select');

type Outcome = { value: unknown } | { error: unknown };

/** A member that fails before it has written just leaves. After that, all must roll back. */
async function take(pipeline: Pipeline, taken: Set<string>, { work }: Member): Promise<Outcome> {
  let [wrote, left] = [false, false];
  const tx: Transaction = {
    query(query, values) {
      if (left) return Promise.reject(RUN_ALONE);
      wrote ||= !onlyReads(query);
      return pipeline.query(query, values, tx);
    },
    defer: (statement) => pipeline.defer(statement),
    share(key) {
      if (key === undefined || taken.has(key)) throw RUN_ALONE;
      taken.add(key);
    },
    connection: { query: () => Promise.reject(RUN_ALONE) },
  };
  try {
    return { value: await work(tx) };
  } catch (error) {
    left = true;
    if (wrote || pipeline.failed) throw error;
    return { error };
  }
}

async function runTogether({ alone, shared }: Transactions, members: Member[]): Promise<void> {
  const taken = new Set<string>();
  let used: Pipeline | undefined;
  const outcomes = await shared((pipeline) => {
    used = pipeline;
    return Promise.all(members.map((member) => take(pipeline, taken, member)));
  }).catch((error: unknown): Outcome[] =>
    members.map(() => ({ error: used?.mayHaveCommitted || isDown(error) ? error : RUN_ALONE })),
  );
  for (const [at, { work, resolve, reject }] of members.entries()) {
    const outcome = outcomes[at] as Outcome;
    if ('value' in outcome) resolve(outcome.value);
    else if (outcome.error === RUN_ALONE) alone(work).then(resolve, reject);
    else reject(outcome.error);
  }
}

/** One kind of work. What comes while a transaction is under way shares the next, so a lone caller waits for nobody. */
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
