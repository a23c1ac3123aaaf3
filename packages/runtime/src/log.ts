import type { Config, Log } from '@kith/contracts';
import { destination, pino } from 'pino';

/**
 * Keeps only an error's safe fields. A database error's other fields quote the row at fault, which can be a user's
 * text.
 */
function serializeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  return { type: error.name, message: error.message, code: (error as { code?: unknown }).code, stack: error.stack };
}

/** Creates a log that writes JSON on standard output, or readable lines on a terminal. */
export async function createLog(level: Config['logLevel']): Promise<Log> {
  const stream = process.stdout.isTTY
    ? (await import('pino-pretty')).default({ ignore: 'pid,hostname', singleLine: true, sync: true })
    : destination({ sync: true });
  const log: Log = pino({ level, serializers: { err: serializeError } }, stream);
  return log;
}
