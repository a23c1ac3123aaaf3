/** A query's optional conditions. Each mix of them is a statement of its own, so that each gets a fitting plan. */
export class Conditions {
  readonly #parts: string[] = [];

  constructor(readonly values: unknown[] = []) {}

  /** Adds a clause, in which each `?` takes the next value. The clause is left out if its first value is undefined. */
  add(clause: string, ...values: unknown[]): this {
    if (values[0] !== undefined) this.#parts.push(clause.replaceAll('?', () => `$${this.values.push(values.shift())}`));
    return this;
  }

  /** Adds a clause whose parameters are already among the values. */
  also(clause: string): this {
    this.#parts.push(clause);
    return this;
  }

  toString(): string {
    return this.#parts.join(' and ') || 'true';
  }
}
