import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { SECOND } from '@kith/contracts';
import { tooLarge } from './document.ts';
import type { Job, Outcome } from './formats/index.ts';
import { type Budget, OUT_OF_MEMORY_EXIT } from './limits.ts';
import type { Answer } from './reader-main.ts';

const IDLE_MS = 10 * SECOND;

/** A reader that has grown past this share of its memory is ended, so that the next file is not charged for it. */
const REUSABLE_SHARE = 0.35;

/**
 * A process that reads one file at a time. A thread of Kith's own process would not do: when a large allocation takes
 * a thread past its heap limit, V8 aborts the whole process.
 */
export class Reader {
  readonly #child: ChildProcess;
  readonly #budget: Budget;
  #idleTimer: NodeJS.Timeout | undefined;
  #fail: ((error: unknown) => void) | undefined;
  #ended = false;

  constructor(budget: Budget) {
    this.#budget = budget;
    this.#child = fork(fileURLToPath(new URL('document-reader.js', import.meta.url)), [String(budget.memoryMb)], {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.#child.on('error', (error) => this.#end(error));
    this.#child.on('exit', (code, signal) =>
      this.#end(
        code === OUT_OF_MEMORY_EXIT || signal === 'SIGABRT'
          ? tooLarge(`The file takes more than ${budget.memoryMb} MB of memory to read`)
          : new Error(`The process that reads documents ended with ${signal ?? `code ${code}`}.`),
      ),
    );
    // Only the deadline of a read in progress keeps Kith's process alive.
    this.#child.unref();
    this.#child.channel?.unref();
  }

  get ended(): boolean {
    return this.#ended;
  }

  #end(reason?: unknown): void {
    this.#ended = true;
    this.#child.kill('SIGKILL');
    this.#fail?.(reason);
  }

  async read(job: Job, signal?: AbortSignal): Promise<Outcome> {
    const { ms, memoryMb } = this.#budget;
    const abort = (): void => this.#end(signal?.reason);
    const deadline = setTimeout(
      () => this.#end(tooLarge(`The file takes more than ${ms / SECOND} seconds to read`)),
      ms,
    );
    clearTimeout(this.#idleTimer);
    signal?.addEventListener('abort', abort);
    try {
      const answer = await new Promise<Answer>((resolve, reject) => {
        this.#fail = reject;
        this.#child.once('message', resolve).send(job);
      });
      if ('failure' in answer || answer.memoryMb > memoryMb * REUSABLE_SHARE) this.#end();
      if ('failure' in answer) throw new Error(`The process that reads documents failed: ${answer.failure}`);
      this.#idleTimer = setTimeout(() => this.#end(), IDLE_MS).unref();
      return answer.outcome;
    } finally {
      this.#fail = undefined;
      clearTimeout(deadline);
      signal?.removeEventListener('abort', abort);
    }
  }
}
