import { KithError } from '@kith/contracts';

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

export function describe(error: unknown): string {
  return (error instanceof Error && error.message) || codeOf(error) || String(error);
}

const STATES: Record<string, string> = {
  '25006': 'The database is read-only.',
  '53100': "The database's disk is full.",
};

/** The database did not do the work, and may on another try. The API answers 503. */
export class DatabaseUnavailable extends KithError {
  constructor(cause: unknown, state: string = STATES[codeOf(cause)] ?? 'The database is unavailable.') {
    super('unavailable', `${state} Send the same request again shortly.`, { retryAfterSeconds: 2 });
    this.cause = cause;
  }
}

/** The work ran past a limit of time or memory. It may do so every time, so a step's attempt counts. */
export class DatabaseLimitReached extends DatabaseUnavailable {}

/** The SQLSTATEs for a cancelled statement, an idle or long transaction, memory, and temporary files. */
const LIMIT_STATE = /^(57014|25P0[34]|53200|53400)$/;

/** Postgres ends a slow statement before `pg` gives up with this message, so it means that the server is silent. */
const NO_ANSWER = 'Query read timeout';

const DEADLOCK = '40P01';
/** The SQLSTATEs for a lock timeout and a deadlock, in which other work was in the way. */
const LOCK_STATES = ['55P03', DEADLOCK];

/** The SQLSTATEs for connections, a full or failing disk, too many clients, shutdowns and standbys. */
const OUTAGE_STATE = /^(080..|53[013]00|58030|57P0.|25006)$/;
const NETWORK_CODE =
  /^E(CONN(REFUSED|RESET|ABORTED)|PIPE|TIMEDOUT|(HOST|NET)(UNREACH|DOWN)|NETRESET|NOTFOUND|AI_AGAIN|ADDRNOTAVAIL)$/;
/** `pg` gives these errors no code. */
const LOST_CONNECTION =
  /^(Connection terminated|Client .* is not queryable|timeout expired|timeout exceeded when trying to connect|Cannot use a pool after)/;

/**
 * Tells whether an error means that Postgres is down, cut off or overloaded, and that nothing is wrong with the work
 * itself.
 */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  // A Unix socket that is not there yet has the code of any missing file.
  if ('syscall' in error && error.syscall === 'connect') return true;
  const code = codeOf(error);
  // A pooler gives all its own failures this code. From Postgres, which names a routine, it means a malformed query.
  if (code === '08P01') return !('routine' in error && error.routine);
  if (LOCK_STATES.includes(code)) return true;
  return code ? OUTAGE_STATE.test(code) || NETWORK_CODE.test(code) : LOST_CONNECTION.test(error.message);
}

/**
 * Tells whether Postgres itself failed a statement, which rolls its transaction back. A shutdown or a lost connection
 * says nothing of the transaction.
 */
export const isRefusal = (error: unknown): boolean => /^(?!08|57P)[\dP][\dA-Z]{4}$/.test(codeOf(error));

/** Tells whether Postgres is down or cut off. At a lock or one of its limits it is not, since it has answered. */
export const isDown = (error: unknown): boolean =>
  error instanceof DatabaseUnavailable &&
  !LOCK_STATES.includes(codeOf(error.cause)) &&
  !LIMIT_STATE.test(codeOf(error.cause));

/**
 * Wraps an error that is an outage or a limit in its class. One that ended the connection is an outage whatever its
 * code, such as a failure of TLS.
 */
export function classifyError(error: unknown, endedConnection: boolean): unknown {
  if (LIMIT_STATE.test(codeOf(error))) return new DatabaseLimitReached(error);
  return endedConnection || isOutage(error) || describe(error) === NO_ANSWER ? new DatabaseUnavailable(error) : error;
}

/**
 * Tells whether a transaction should run again: after a deadlock, or after a migration changed a prepared statement's
 * result or a restart lost it.
 */
export const isWorthRepeating = (error: unknown): boolean =>
  [DEADLOCK, '0A000', '26000'].includes(codeOf(error instanceof DatabaseUnavailable ? error.cause : error));
