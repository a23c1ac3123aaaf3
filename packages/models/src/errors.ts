import type { Usage } from './adapters.ts';

/** Says for each code whether the same call may succeed after a wait. */
const RETRYABLE = {
  model_rate_limited: true,
  model_unavailable: true,
  model_timeout: true,
  model_auth: false,
  model_quota: false,
  model_not_found: false,
  model_bad_request: false,
  model_context_too_long: false,
  model_refused: false,
  model_truncated: false,
  model_empty: false,
  model_invalid_output: false,
} as const;

export type ModelErrorCode = keyof typeof RETRYABLE;

interface Extras {
  retryAfterMs?: number | null;
  /** A failed call may still have used tokens, which are counted here. */
  usage?: Usage | undefined;
}

export class ModelError extends Error {
  override readonly name = 'ModelError';
  readonly retryable: boolean;
  readonly retryAfterMs: number | null;
  readonly usage: Usage | undefined;

  constructor(
    readonly code: ModelErrorCode,
    message: string,
    extras: Extras = {},
  ) {
    super(message);
    this.retryable = RETRYABLE[code];
    this.retryAfterMs = extras.retryAfterMs ?? null;
    this.usage = extras.usage;
  }
}
