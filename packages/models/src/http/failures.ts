import { cleanText, parseRetryAfter } from '@kith/contracts';
import { ModelError, type ModelErrorCode } from '../errors.ts';
import { reasonIn } from './error-body.ts';

/** A failure's message may use these facts about the server, and must not show its `secrets`. */
export interface Server<Name = string | undefined> {
  model: Name;
  origin: string;
  /** Where the operator sets the key. */
  keySetting: string;
  secrets: string[];
}

interface ErrorAnswer {
  status: number | undefined;
  body: unknown;
  headers?: Headers | undefined;
}

/** Only this many characters of a server's error are searched. A chat template's error ends after a long trace. */
const LONGEST_WORDS = 4000;

/**
 * A rejection means that the server turned a request down for its content. The server's words are private, so no log
 * prints them.
 */
export class Rejection extends ModelError {
  readonly #words: string;

  constructor(code: ModelErrorCode, message: string, words: string, retryAfterMs: number | null = null) {
    super(code, message, { retryAfterMs });
    this.#words = words;
  }

  /** Searches the server's own words, without Kith's advice or the model's name. */
  says(pattern: RegExp): RegExpExecArray | null {
    return pattern.exec(this.#words);
  }
}

/** Shortens a server's error and removes keys from it, since providers quote a wrong key back, whole or masked. */
export function redacted(words: string, secrets: string[]): string {
  const plain = secrets.reduce((text, secret) => text.replaceAll(secret, '[key]'), words);
  return cleanText(plain.slice(0, 400)).replace(/\b(?:sk|xai|gsk)-[\w*-]{6,}|\S*\*{3,}\S*/g, '[key]');
}

function waitOf(headers: Headers | undefined): number | null {
  const exact = Number(headers?.get('retry-after-ms'));
  return exact > 0 ? Math.ceil(exact) : parseRetryAfter(headers?.get('retry-after'), Date.now());
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

/** "Exceeded your current quota" is not here, since Gemini says it of a limit that ends within a minute. */
const NO_CREDIT = anyOf(
  /insufficient_quota|billing_hard_limit|spend_limit_reached/,
  /credit balance|credits are depleted|used all available credits|key limit exceeded/,
  /specified (workspace )?API usage limits|monthly spend(ing)? (limit|cap)/,
  // This matches Gemini's id of a quota that lasts until the next day.
  /\wPerDay/,
);
const TOO_LONG = anyOf(
  /context.{0,20}(length|window|size|limit)|max_model_len|maximum (prompt|model) length/,
  /prompt.{0,30}too (long|large)|too many (input )?tokens|input.{0,20}too long|request too large/,
  /input token count.{0,40}exceeds|`inputs` tokens \+/,
  // llama-server and Text Embeddings Inference say these of a text or a batch that is to be embedded or reranked.
  /input.{0,30}too large to process|must have less than \d+ tokens|maximum allowed batch size/,
);
const UNUSABLE_OUTPUT = anyOf(
  /failed to parse input at pos|failed to parse (the )?(model'?s? )?output|model produced output that does not match/,
  /json_validate_failed/,
);
/** Local servers say these of a file that they cannot open, with a status that would otherwise mean an outage. */
const UNREADABLE_FILE = anyOf(
  /failed to (read|load|decode|process) (the )?(audio|wav|image)|ffmpeg conversion failed/,
  /image: unknown format|invalid data found when processing input/,
);
const BAD_KEY = anyOf(
  /(incorrect|invalid|missing|no|not valid|pass a valid).{0,20}api.?key/,
  /api.?key.{0,20}(invalid|not valid|expired)|authentication/,
);
const NO_MODEL = /model.{0,80}(not.found|not exist|not available)|not a valid model|(invalid|unknown) model/i;

/**
 * Classifies a provider's error. The status is not enough: xAI answers a bad key with 400, and OpenAI no credit with
 * 429.
 */
export function failureOf({ status, body, headers }: ErrorAnswer, server: Server): ModelError {
  const reason = reasonIn(body);
  const words = reason.words.slice(0, LONGEST_WORDS);
  const { model, origin, keySetting } = server;
  const said = `${origin} answered ${status ?? 'with an error'}: ${redacted(words, server.secrets) || 'no reason given'}`;
  const retryAfterMs = waitOf(headers) ?? reason.retryAfterMs;

  if (status && status < 400) {
    const advice = 'Set the base URL to the address that it leads to.';
    return new ModelError('model_not_found', `${origin} answered with a redirect. ${advice}`);
  }
  // This comes first and quotes nothing, since the server's words go on with the model's, which may say anything.
  if (UNUSABLE_OUTPUT.test(words))
    return new ModelError('model_invalid_output', `The server could not parse what ${model} wrote.`);
  if (UNREADABLE_FILE.test(words)) {
    const advice = /read audio data/.test(words) ? ' If it is whisper.cpp, start it with --convert.' : '';
    return new Rejection(
      'model_bad_request',
      `The server of ${model} could not open the file.${advice} ${said}`,
      words,
    );
  }
  if (status === 402 || NO_CREDIT.test(words)) {
    const advice = 'Add credit or raise the limit, then retry.';
    const cause = `The account behind ${keySetting} is out of credit, or at its limit.`;
    return new ModelError('model_quota', `${cause} ${advice} ${said}`);
  }
  if (status === 413 || ((status !== 429 || /request too large/i.test(words)) && TOO_LONG.test(words)))
    return new Rejection('model_context_too_long', `The prompt is too long for ${model}. ${said}`, words);
  if (status === 429) return new ModelError('model_rate_limited', said, { retryAfterMs });
  // Local servers answer 500 or 501 to a request that they cannot serve, as well as when they break.
  if (status === 500 || status === 501) return new Rejection('model_unavailable', said, words, retryAfterMs);
  if (status === undefined || status === 408 || status === 409 || status >= 500)
    return new ModelError('model_unavailable', said, { retryAfterMs });
  if (/moderation|flagged|content.(policy|filter|management)/i.test(words))
    return new ModelError('model_refused', said);
  if (status === 401 || status === 403 || BAD_KEY.test(words)) {
    const advice = `Set ${keySetting} to a key that may ${model ? `use ${model}` : 'list models'}.`;
    return new ModelError('model_auth', `The key was refused. ${advice} ${said}`);
  }
  if ((status === 404 && !/parameter|image input/i.test(words)) || NO_MODEL.test(words)) {
    const cause = model
      ? `The model ${model} was not found. Check its name in KITH_MODEL or kith.config.yaml, and`
      : 'There is no list of models. Check';
    return new ModelError('model_not_found', `${cause} the base URL, which usually ends in /v1. ${said}`);
  }
  return new Rejection('model_bad_request', said, words);
}

/** Classifies an error inside a 200 answer, which is how OpenRouter reports a failure that came after the headers. */
export function failureInside(error: unknown, server: Server): ModelError {
  const code = Number((error as { code?: unknown } | null)?.code);
  return failureOf({ status: code >= 400 && code < 600 ? code : undefined, body: error }, server);
}
