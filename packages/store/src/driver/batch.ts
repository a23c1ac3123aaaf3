/// <reference path="./pg-utils.d.ts" />
import type { Writable } from 'node:stream';
// `utils` is a private file of `pg`, which is why the manifest pins that package and `pg-protocol`.
import utils from 'pg/lib/utils.js';
import { serialize } from 'pg-protocol';
import { type Field, type RowReader, rowReader } from './rows.ts';

export interface Statement {
  text: string;
  values: unknown[];
}

/** The statements that one connection has prepared under a prefix, each with the reader of its rows. */
export class Prepared extends Map<string, RowReader> {
  constructor(readonly prefix: string) {
    super();
  }
}

const numbers = new Map<string, number>();

/** Names a prepared statement. The text of every query is a constant, so the number of names is bounded. */
function nameOf(text: string, { prefix }: Prepared): string {
  if (!numbers.has(text)) numbers.set(text, numbers.size);
  return `kith_${prefix}_${numbers.get(text)}`;
}

/** Converts a value to the form that Postgres reads. */
export const textOf = (value: unknown): string | Buffer | null => utils.prepareValue(value);

const NO_ROWS = rowReader([]);

/**
 * Several statements in one round trip. `pg`'s own pipeline mode ends each with a Sync, at which Postgres commits and
 * writes to the socket; this has one for all. Each still sees what committed before it began, and after an error the
 * rest are skipped. It is a `Submittable`, which is how `pg` lets a query speak the protocol itself.
 */
export class Batch {
  /** The rows of each statement. */
  readonly done: Promise<unknown[][]>;
  readonly bytes: Buffer;
  /** What Postgres said of the last statement, such as `UPDATE 2`. */
  tag = '';
  /** `pg` wraps this, to end a query that takes too long. */
  callback!: (error?: Error) => void;
  readonly #results: unknown[][] = [];
  #rows: unknown[] = [];
  #described: RowReader | undefined;

  /** Without `prepared`, nothing is left on the connection. */
  constructor(
    private readonly statements: Statement[],
    private readonly prepared: Prepared | null,
    private readonly readerOf = rowReader,
  ) {
    const messages: Buffer[] = [];
    for (const { text, values } of statements) {
      const name = prepared ? nameOf(text, prepared) : '';
      const isNew = !prepared?.has(text);
      // A statement that failed as it ran is prepared all the same, and its name is taken.
      if (isNew && prepared) messages.push(serialize.close({ type: 'S', name }));
      if (isNew) messages.push(serialize.parse({ text, name }));
      messages.push(serialize.bind({ statement: name, values, valueMapper: textOf }));
      if (isNew) messages.push(serialize.describe({ type: 'P' }));
      messages.push(serialize.execute());
    }
    this.bytes = Buffer.concat([...messages, serialize.sync()]);
    this.done = new Promise((resolve, reject) => {
      this.callback = (error) => (error ? reject(error) : resolve(this.#results));
    });
  }

  get #text(): string {
    return this.statements[this.#results.length]?.text ?? '';
  }

  #reader(): RowReader {
    this.#described ??= this.prepared?.get(this.#text) ?? NO_ROWS;
    return this.#described;
  }

  submit({ stream }: { stream: Writable }): void {
    if (stream.writable) stream.write(this.bytes);
  }

  handleRowDescription({ fields }: { fields: Field[] }): void {
    this.#described = this.readerOf(fields);
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    this.#rows.push(this.#reader()(fields));
  }

  handleCommandComplete({ text }: { text: string }): void {
    this.tag = text;
    this.prepared?.set(this.#text, this.#reader());
    this.#results.push(this.#rows);
    this.#rows = [];
    this.#described = undefined;
  }

  /** A migration by a newer process may have changed what statements return, so all are prepared anew. */
  handleError(error: Error): void {
    this.prepared?.clear();
    this.callback(error);
  }

  handleReadyForQuery(): void {
    this.callback();
  }
}
