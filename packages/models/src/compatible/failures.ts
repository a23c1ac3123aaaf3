import { cleanText, parseRetryAfter } from '@kith/contracts';
import { ModelError } from '../errors.ts';

/** What a failure's message may say about the server. */
export interface Server {
  model: string;
  origin: string;
  /** Where the operator sets the key. */
  keySetting: string;
  secrets: string[];
}

export interface Refusal {
  status: number | undefined;
  /** The body's `error`, which is an object for most providers and a string for some. */
  error: unknown;
  headers?: Record<string, string | string[] | undefined> | undefined;
}

function wordsOf(error: unknown): string {
  if (error === null || typeof error !== 'object') return String(error ?? '');
  const { message, code, type } = error as Record<string, unknown>;
  return [message, code ?? type].filter((part) => typeof part === 'string' && part).join(' / ');
}

/** Providers quote a wrong key back, whole or masked. */
function redacted(words: string, secrets: string[]): string {
  const plain = secrets.reduce((text, secret) => text.replaceAll(secret, '[key]'), words);
  return cleanText(plain.slice(0, 400)).replace(/\b(?:sk|xai|gsk)-[\w*-]{6,}|\S*\*{3,}\S*/g, '[key]');
}

function waitOf(headers: Refusal['headers'] = {}): number | null {
  const exact = Number(headers['retry-after-ms']);
  return exact > 0 ? Math.ceil(exact) : parseRetryAfter([headers['retry-after']].flat()[0], Date.now());
}

const TOO_LONG =
  /context.{0,20}(length|window|size)|prompt.{0,30}too (long|large)|maximum prompt length|too many (input )?tokens|input.{0,20}too long|request too large/i;
const BAD_KEY =
  /(incorrect|invalid|missing|no|not valid).{0,20}api.?key|api.?key.{0,20}(invalid|not valid|expired)|authentication/i;
const NO_MODEL = /model.{0,80}(not.found|does not exist|not available)|not a valid model|(invalid|unknown) model/i;

/** Names a provider's refusal. Statuses alone do not do: xAI answers a bad key with 400, and OpenAI no credit with 429. */
export function failureOf({ status, error, headers }: Refusal, server: Server): ModelError {
  const words = wordsOf(error);
  const { model, origin, keySetting } = server;
  const said = `${origin} answered ${status ?? 'with an error'}: ${redacted(words, server.secrets) || 'no reason given'}`;
  const retryAfterMs = waitOf(headers);

  if (status === 402 || /insufficient_quota|credit balance/i.test(words)) {
    return new ModelError(
      'model_quota',
      `The account behind ${keySetting} is out of credit. Add credit, then retry. ${said}`,
    );
  }
  if (status === 413 || ((status !== 429 || /request too large/i.test(words)) && TOO_LONG.test(words))) {
    return new ModelError('model_context_too_long', `The prompt is too long for ${model}. ${said}`);
  }
  if (status === 429) return new ModelError('model_rate_limited', said, { retryAfterMs });
  if (status === undefined || status === 408 || status === 409 || status >= 500) {
    return new ModelError('model_unavailable', said, { retryAfterMs });
  }
  if (/moderation|flagged|content.(policy|filter|management)/i.test(words))
    return new ModelError('model_refused', said);
  if (status === 401 || status === 403 || BAD_KEY.test(words)) {
    return new ModelError(
      'model_auth',
      `The key was refused. Set ${keySetting} to a key that may use ${model}. ${said}`,
    );
  }
  if ((status === 404 && !/parameter/i.test(words)) || NO_MODEL.test(words)) {
    return new ModelError(
      'model_not_found',
      `The model ${model} was not found. Check its name in KITH_MODEL or kith.config.yaml, and the base URL, which usually ends in /v1. ${said}`,
    );
  }
  return new ModelError('model_bad_request', said);
}

/** OpenRouter reports a failure that came after the headers inside a 200. */
export function failureInside(error: unknown, server: Server): ModelError {
  const code = Number((error as { code?: unknown } | null)?.code);
  return failureOf({ status: code >= 400 && code < 600 ? code : undefined, error }, server);
}
