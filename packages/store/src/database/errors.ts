import { KithError } from '@kith/contracts';

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

export function describe(error: unknown): string {
  return (error instanceof Error && error.message) || codeOf(error) || String(error);
}

/** Postgres is down, cut off or overloaded: nothing is wrong with the work itself. */
export class DatabaseUnavailable extends KithError {
  constructor(cause: unknown) {
    super('unavailable', 'The database is unavailable. Send the same request again shortly.', { retryAfterSeconds: 2 });
    this.cause = cause;
  }
}

/** Network errors, and the SQLSTATEs for connections, resources, shutdowns, standbys and lock or idle timeouts. */
const OUTAGE_CODE = /^(E[A-Z_]+|08...|53...|57...|25006|25P03|55P03)$/;
const OUTAGE_MESSAGE = /connection terminated|connection error|not queryable|timeout|after calling end/i;

export function isOutage(error: unknown): boolean {
  const code = codeOf(error);
  return code ? OUTAGE_CODE.test(code) : error instanceof Error && OUTAGE_MESSAGE.test(error.message);
}

/** Postgres itself failed a statement, by its SQLSTATE. A shutdown or a lost connection says nothing of the transaction. */
export const isRefusal = (error: unknown): boolean => /^(?!08|57)[\dP][\dA-Z]{4}$/.test(codeOf(error));

/** Postgres is down or out of reach. A lock timeout is an outage to the caller too, but its connection is sound. */
export const isDown = (error: unknown): boolean =>
  error instanceof DatabaseUnavailable && codeOf(error.cause) !== '55P03';

export const named = (error: unknown): unknown => (isOutage(error) ? new DatabaseUnavailable(error) : error);

/** A deadlock, or a prepared statement whose result a migration has changed. */
export const isWorthRepeating = (error: unknown): boolean => ['40P01', '0A000'].includes(codeOf(error));
