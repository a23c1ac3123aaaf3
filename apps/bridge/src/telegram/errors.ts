import { type Api, GrammyError, HttpError } from 'grammy';
import { PlatformError } from '../platform.ts';

/** grammY declares its signals with a polyfill's type, but accepts Node's own at run time. */
type Signal = NonNullable<Parameters<Api['getMe']>[0]>;
export const grammySignal = (signal: AbortSignal): Signal => signal as unknown as Signal;

/** Says whether Telegram refused a call with such a description. */
export const says = (error: unknown, description: RegExp): boolean =>
  error instanceof GrammyError && error.error_code === 400 && description.test(error.description);

function kindOf({ error_code: status, description, method }: GrammyError): PlatformError['kind'] {
  if (status === 401 || status === 404) return 'unusable';
  // An answer from a proxy has no Telegram error code, and so counts as `later`.
  if (method === 'getMe' || method === 'getUpdates' || ![400, 403, 413].includes(status)) return 'later';
  return status === 403 || /chat not found/i.test(description) ? 'blocked' : 'refused';
}

/** Keeps only the code of a network error, since its message quotes the URL, which contains the token. */
export function unreachable(error: unknown): PlatformError {
  const { code, cause } = Object(error);
  return new PlatformError('later', `Telegram cannot be reached (${code ?? Object(cause).code ?? 'no answer'}).`);
}

/** Rethrows grammY's error as a `PlatformError`. */
export function rethrow(error: unknown): never {
  if (error instanceof PlatformError) throw error;
  if (!(error instanceof GrammyError)) throw unreachable(error instanceof HttpError ? error.error : error);
  if (!error.error_code) throw new PlatformError('later', 'The answer did not come from a Telegram Bot API server.');
  const kind = kindOf(error);
  // A proxy's description may quote the path, and with it the token.
  const description = String(error.description).replace(/\d+(:|%3A)[\w-]+/gi, '[token]');
  const hint = kind === 'unusable' ? ' Check the token.' : '';
  throw new PlatformError(
    kind,
    `Telegram answered ${error.error_code}: ${description}.${hint}`,
    error.parameters.retry_after,
  );
}
