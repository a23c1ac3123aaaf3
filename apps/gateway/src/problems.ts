import { STATUS_CODES } from 'node:http';
import { KithError, type Log, type Problem } from '@kith/contracts';

export function problemResponse(
  { status, code, message, errors, retryAfterSeconds }: KithError,
  headers: Record<string, string> = {},
): Response {
  const fields =
    errors ?? (status === 400 ? [{ path: code === 'invalid_cursor' ? 'cursor' : '', message }] : undefined);
  const problem: Problem = {
    type: 'about:blank',
    title: STATUS_CODES[status] ?? 'Error',
    status,
    code,
    detail: message,
    errors: fields,
  };
  return new Response(JSON.stringify(problem), {
    status,
    headers: {
      'content-type': 'application/problem+json',
      ...(status === 401 ? { 'www-authenticate': 'Bearer' } : {}),
      ...(retryAfterSeconds ? { 'retry-after': String(retryAfterSeconds) } : {}),
      ...headers,
    },
  });
}

export function answerError(error: unknown, ids: object, log: Log): Response {
  if (error instanceof KithError) return problemResponse(error);
  log.error({ ...ids, err: error }, 'A request failed');
  return problemResponse(new KithError('internal', "Kith failed on this request. The gateway's log has the cause."));
}
