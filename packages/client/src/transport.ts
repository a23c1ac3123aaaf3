import type { Problem } from '@kith/contracts';

export interface ClientOptions {
  url: string;
  apiKey: string;
}

/** A refusal by the gateway, or with status 0 a gateway that cannot be reached. */
export class KithApiError extends Error {
  override readonly name = 'KithApiError';
  readonly status: number;
  readonly code: string;
  readonly errors: NonNullable<Problem['errors']>;

  constructor({ status, code, detail, errors }: Pick<Problem, 'status' | 'code' | 'detail' | 'errors'>) {
    super(detail);
    this.status = status;
    this.code = code;
    this.errors = errors ?? [];
  }
}

export interface Outgoing {
  query?: object | undefined;
  body?: unknown;
  signal?: AbortSignal | undefined;
}

/** Gives a successful response, or throws `KithApiError`. */
export async function exchange(
  { url, apiKey }: ClientOptions,
  method: string,
  path: string,
  request: Outgoing,
): Promise<Response> {
  const { query = {}, body, signal } = request;
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(String((request as Record<string, unknown>)[name])),
  );
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined)).toString();
  const response = await fetch(`${url.replace(/\/+$/, '')}${filled}${search && `?${search}`}`, {
    method: method.toUpperCase(),
    headers: {
      authorization: `Bearer ${apiKey}`,
      ...(body === undefined ? {} : { 'content-type': 'application/json' }),
    },
    body: body === undefined ? null : JSON.stringify(body),
    signal: signal ?? null,
  }).catch(() => {
    signal?.throwIfAborted();
    throw new KithApiError({
      status: 0,
      code: 'unreachable',
      detail: `Cannot reach Kith at ${url}. Check that it is running.`,
    });
  });
  if (response.ok) return response;
  const problem = (await response.json().catch(() => null)) as Partial<Problem> | null;
  throw new KithApiError({
    code: 'http_error',
    detail: `${url} answered ${response.status}.`,
    ...problem,
    status: response.status,
  });
}
