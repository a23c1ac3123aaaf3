import type { Problem } from '@kith/contracts';

/** An error response from the gateway. Its status is 0 if the gateway could not be reached. */
export class KithApiError extends Error {
  override readonly name = 'KithApiError';
  readonly status: number;
  readonly code: string;
  readonly errors: NonNullable<Problem['errors']>;
  readonly retryAfterSeconds: number | undefined;

  constructor(
    problem: Pick<Problem, 'status' | 'code' | 'detail' | 'errors'> & { retryAfterSeconds?: number | undefined },
  ) {
    super(problem.detail);
    this.status = problem.status;
    this.code = problem.code;
    this.errors = problem.errors ?? [];
    this.retryAfterSeconds = problem.retryAfterSeconds;
  }
}

/** Turns an error response into an error. A response from a proxy has no problem document, and gets `http_error`. */
export async function errorFrom(response: Response, url: string): Promise<KithApiError> {
  const problem = (await response.json().catch(() => null)) as Partial<Problem> | null;
  const header = response.headers.get('retry-after') ?? '';
  const seconds = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return new KithApiError({
    code: 'http_error',
    detail: `${url} answered ${response.status}.`,
    ...problem,
    status: response.status,
    retryAfterSeconds: seconds >= 0 ? seconds : undefined,
  });
}
