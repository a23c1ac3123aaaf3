import type { PresetName } from '@kith/contracts';
import { anthropicError } from './anthropic.ts';
import { Raw } from './http.ts';

/** Where a provider's documentation says that it differs from the others. */
export interface Dialect {
  /** The path that the API is under. */
  root: string;
  badKey(key: string): Raw | undefined;
  unknownModel: Raw;
  busy: Raw;
  /** The wait that `busy` asks for. */
  busyForMs?: number;
  /** The answer to an account that has run out. */
  broke?: Raw;
  tooLong?: Raw;
  /** A request that it turns down. */
  refuses?(body: Body, path: string): Raw | undefined;
  /** Whether it holds the answer to `response_format`. */
  enforcesSchema: boolean;
  withReasoning(content: string): object;
  /** Its own fields of `usage`, and what they say of the cache. */
  usage?: object;
  cached?: { cachedTokens: number; cacheWriteTokens?: number };
  offers: ('embeddings' | 'images')[];
}

export interface Body {
  model: string;
  messages?: { role: string; content: unknown }[];
  input?: string[];
  response_format?: string | { type: string; json_schema?: { schema: Schema } };
  [field: string]: unknown;
}

interface Schema {
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  additionalProperties?: unknown;
}

const error = (status: number, message: string, more: object = {}, headers = {}): Raw =>
  new Raw(status, { error: { message, ...more } }, headers);
const masked = (key: string): string => `${key.slice(0, 5)}***${key.slice(-4)}`;
export const formatOf = ({ response_format: format }: Body): string | undefined =>
  typeof format === 'object' ? format.type : format;

/** OpenAI's strict mode wants every object closed, with all its fields required. */
export function isStrict({ properties, required = [], items, anyOf = [], additionalProperties }: Schema): boolean {
  const closed =
    !properties || (additionalProperties === false && Object.keys(properties).every((key) => required.includes(key)));
  return closed && [...Object.values(properties ?? {}), ...anyOf, ...(items ? [items] : [])].every(isStrict);
}

const googleError = (code: number, status: string, message: string, details?: object[]): Raw =>
  new Raw(code, [{ error: { code, message, status, details } }]);

const geminiLimit = (quotaId: string): Raw =>
  googleError(
    429,
    'RESOURCE_EXHAUSTED',
    'You exceeded your current quota, please check your plan and billing details.',
    [
      { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] },
      { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '37s' },
    ],
  );

const OPENAI: Dialect = {
  root: '/v1',
  busyForMs: 7000,
  broke: error(429, 'You exceeded your current quota.', { type: 'insufficient_quota', code: 'insufficient_quota' }),
  badKey: (key) => error(401, `Incorrect API key provided: ${masked(key)}.`, { code: 'invalid_api_key' }),
  unknownModel: error(404, 'The model `x` does not exist or you do not have access to it.', {
    code: 'model_not_found',
  }),
  busy: error(429, 'Rate limit reached on tokens per min.', { code: 'rate_limit_exceeded' }, { 'retry-after': '7' }),
  tooLong: error(400, "This model's maximum context length is 8192 tokens.", { code: 'context_length_exceeded' }),
  refuses(body, path) {
    const schema = typeof body.response_format === 'object' ? body.response_format.json_schema?.schema : undefined;
    if (schema && !isStrict(schema)) return error(400, 'Invalid schema for response_format.');
    if (path.endsWith('/generations') && body.response_format)
      return error(400, "Unknown parameter: 'response_format'.");
    return body.max_tokens
      ? error(400, "Unsupported parameter: 'max_tokens'.", { code: 'unsupported_parameter' })
      : undefined;
  },
  enforcesSchema: true,
  withReasoning: (content) => ({ content }),
  usage: { prompt_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 } },
  cached: { cachedTokens: 60, cacheWriteTokens: 30 },
  offers: ['embeddings', 'images'],
};

export const DIALECTS: Record<PresetName, Dialect> = {
  openai: OPENAI,
  xai: {
    root: '/v1',
    busyForMs: 7000,
    broke: new Raw(429, {
      error: 'Your team has either used all available credits or reached its monthly spending limit.',
    }),
    badKey: (key) =>
      new Raw(400, {
        code: 'Client specified an invalid argument',
        error: `Incorrect API key provided: ${masked(key)}.`,
      }),
    unknownModel: new Raw(404, { code: 'Some requested entity was not found', error: 'The model x does not exist.' }),
    busy: new Raw(
      429,
      { code: 'Some resource has been exhausted', error: 'Too many requests.' },
      { 'retry-after': '7' },
    ),
    tooLong: new Raw(400, { error: "This model's maximum prompt length is 131072 but the request contains more." }),
    refuses: (body) => (body.size ? new Raw(400, { error: 'Argument not supported: size' }) : undefined),
    enforcesSchema: true,
    withReasoning: (content) => ({ content, reasoning_content: 'private thoughts' }),
    offers: ['images'],
  },
  anthropic: {
    root: '/v1',
    badKey: () => anthropicError(401, 'authentication_error', 'Invalid bearer token'),
    unknownModel: anthropicError(404, 'not_found_error', 'model: x'),
    busy: anthropicError(529, 'overloaded_error', 'Overloaded', { 'retry-after': '7' }),
    busyForMs: 7000,
    broke: anthropicError(400, 'invalid_request_error', 'Your credit balance is too low to access the Anthropic API.'),
    tooLong: anthropicError(400, 'invalid_request_error', 'prompt is too long: 210000 tokens > 200000 maximum'),
    enforcesSchema: true,
    withReasoning: (content) => ({ content }),
    cached: { cachedTokens: 60, cacheWriteTokens: 30 },
    offers: [],
  },
  gemini: {
    root: '/v1beta/openai',
    badKey: () => googleError(400, 'INVALID_ARGUMENT', 'Please pass a valid API key'),
    unknownModel: googleError(404, 'NOT_FOUND', 'models/x is not found for API version v1main.'),
    busy: geminiLimit('GenerateRequestsPerMinutePerProjectPerModel'),
    busyForMs: 37_000,
    broke: geminiLimit('GenerateRequestsPerDayPerProjectPerModel-FreeTier'),
    tooLong: googleError(
      400,
      'INVALID_ARGUMENT',
      'The input token count (1100000) exceeds the maximum number of tokens allowed (1048576).',
    ),
    enforcesSchema: true,
    withReasoning: (content) => ({ content }),
    usage: { completion_tokens: 5, prompt_tokens_details: { cached_tokens: 60 } },
    cached: { cachedTokens: 60 },
    offers: ['embeddings', 'images'],
  },
  deepseek: {
    root: '/v1',
    badKey: (key) => error(401, `Authentication Fails, Your api key: ****${key.slice(-4)} is invalid`),
    unknownModel: error(400, 'Model Not Exist', { type: 'invalid_request_error' }),
    busy: error(503, 'Server overloaded'),
    broke: error(402, 'Insufficient Balance'),
    tooLong: error(400, "This model's maximum context length is 131072 tokens."),
    refuses(body) {
      if (formatOf(body) === 'json_schema') return error(400, 'This response_format type is unavailable now');
      const unasked = formatOf(body) === 'json_object' && !/json/i.test(JSON.stringify(body.messages));
      return unasked ? error(400, "Prompt must contain the word 'json' to use 'response_format'.") : undefined;
    },
    enforcesSchema: false,
    withReasoning: (content) => ({ content, reasoning_content: 'private thoughts' }),
    usage: { prompt_cache_hit_tokens: 60, prompt_cache_miss_tokens: 40 },
    cached: { cachedTokens: 60 },
    offers: [],
  },
  azure: {
    ...OPENAI,
    root: '/openai/v1',
    badKey: () => error(401, 'Access denied due to invalid subscription key or wrong API endpoint.', { code: '401' }),
    unknownModel: error(404, 'The API deployment for this resource does not exist.', { code: 'DeploymentNotFound' }),
    busy: error(429, 'Requests have exceeded the token rate limit.', { code: '429' }, { 'retry-after-ms': '6500' }),
    busyForMs: 6500,
  },
  openrouter: {
    root: '/api/v1',
    broke: error(402, 'Insufficient credits', { code: 402 }),
    usage: OPENAI.usage,
    cached: OPENAI.cached,
    badKey: () => error(401, 'No auth credentials found', { code: 401 }),
    unknownModel: error(400, 'x is not a valid model ID', { code: 400 }),
    busy: error(200, 'Provider returned error', { code: 502 }),
    tooLong: error(400, "This endpoint's maximum context length is 8192 tokens.", { code: 400 }),
    enforcesSchema: false,
    withReasoning: (content) => ({ content, reasoning: 'private thoughts' }),
    offers: ['embeddings'],
  },
  ollama: {
    root: '/v1',
    badKey: () => undefined,
    unknownModel: error(404, 'model "x" not found, try pulling it first', { type: 'api_error' }),
    busy: error(503, 'server busy, please try again. maximum pending requests exceeded'),
    refuses: (body) =>
      body.max_completion_tokens ? error(500, 'The limit was not understood, so the answer never ends.') : undefined,
    enforcesSchema: true,
    withReasoning: (content) => ({ content, reasoning: 'private thoughts' }),
    offers: ['embeddings'],
  },
  // An older vLLM: errors without an `error` field, JSON mode only, and a template that opens the reasoning tag itself.
  compatible: {
    root: '/v1',
    badKey: (key) => new Raw(401, { error: `Unauthorized: ${key}` }),
    unknownModel: new Raw(404, { object: 'error', message: 'The model `x` does not exist.', code: 404 }),
    busy: new Raw(503, 'Loading model'),
    tooLong: new Raw(400, {
      object: 'error',
      message: "This model's maximum context length is 4096 tokens.",
      code: 400,
    }),
    refuses: (body) =>
      formatOf(body) === 'json_schema'
        ? new Raw(400, { object: 'error', message: "Input should be 'text' or 'json_object'" })
        : undefined,
    enforcesSchema: false,
    withReasoning: (content) => ({ content: `private thoughts</think>${content}` }),
    offers: ['embeddings'],
  },
};
