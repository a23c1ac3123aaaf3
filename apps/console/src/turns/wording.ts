import type { WaitReason } from '@kith/contracts';
import { spelled } from '../ui/wording.ts';

export const WAITS: Record<WaitReason, string> = {
  floor: 'Another reply in the room goes first',
  paused: 'Paused',
  model_unavailable: 'The model is not answering',
  budget: 'The budget for today is spent',
  model: 'The model is writing',
  action: 'An action is awaited',
  perception: 'A file is being opened',
  offline: 'The persona is asleep or offline',
  do_not_disturb: 'The persona is busy',
  pace: 'Reading and typing at its usual pace',
};

/** A model call that has taken this long is pointed out. */
export const SLOW_MODEL_MS = 20_000;

const FAILURES: Record<string, string> = {
  model_auth: "The model's provider refused the key",
  model_quota: "The model's provider has no credit left",
  model_not_found: 'The model does not exist',
  model_bad_request: 'The model refused the request',
  model_context_too_long: 'The prompt was too long for the model',
  model_rate_limited: "The model's rate limit was reached",
  model_unavailable: 'The model could not be reached',
  model_timeout: 'The model took too long',
  model_refused: 'The model declined to answer',
  model_truncated: "The model's answer was cut off",
  model_empty: "The model's answer was empty",
  model_invalid_output: "The model's answer was unusable",
  internal: 'Kith met an error',
};

export const failureOf = (code: string): string => FAILURES[code] ?? spelled(code);
