import type { PresetName } from '@kith/contracts';
import { type Arrival, LocalServer, Raw } from './http.ts';
import { completion } from './model-server.ts';

/** Where a provider's documentation says that it differs from the others. */
interface Dialect {
  badKey(key: string): Raw | undefined;
  unknownModel: Raw;
  busy: Raw;
  tooLong?: Raw;
  /** A request that it turns down. */
  refuses?(body: Body, path: string): Raw | undefined;
  /** Whether it holds the answer to `response_format`. */
  enforcesSchema: boolean;
  withReasoning(content: string): object;
  offers: ('embeddings' | 'images')[];
}

interface Body {
  model: string;
  messages?: { content: string }[];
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
const formatOf = ({ response_format: format }: Body): string | undefined =>
  typeof format === 'object' ? format.type : format;

/** OpenAI's strict mode wants every object closed, with all its fields required. */
export function isStrict({ properties, required = [], items, anyOf = [], additionalProperties }: Schema): boolean {
  const closed =
    !properties || (additionalProperties === false && Object.keys(properties).every((key) => required.includes(key)));
  return closed && [...Object.values(properties ?? {}), ...anyOf, ...(items ? [items] : [])].every(isStrict);
}

const KNOWN: Record<Exclude<PresetName, 'gemini' | 'deepseek' | 'azure'>, Dialect> = {
  openai: {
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
    offers: ['embeddings', 'images'],
  },
  xai: {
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
    badKey: () =>
      error(401, 'Invalid Anthropic API Key', { type: 'invalid_request_error', code: 'authentication_error' }),
    unknownModel: error(404, 'model: x', { code: 'not_found_error' }),
    busy: error(529, 'Overloaded', { type: 'overloaded_error' }, { 'retry-after': '7' }),
    tooLong: error(400, 'prompt is too long: 210000 tokens > 200000 maximum'),
    enforcesSchema: false,
    withReasoning: (content) => ({ content }),
    offers: [],
  },
  openrouter: {
    badKey: () => error(401, 'No auth credentials found', { code: 401 }),
    unknownModel: error(400, 'x is not a valid model ID', { code: 400 }),
    busy: error(200, 'Provider returned error', { code: 502 }),
    tooLong: error(400, "This endpoint's maximum context length is 8192 tokens.", { code: 400 }),
    enforcesSchema: false,
    withReasoning: (content) => ({ content, reasoning: 'private thoughts' }),
    offers: ['embeddings'],
  },
  ollama: {
    badKey: () => undefined,
    unknownModel: error(404, 'model "x" not found, try pulling it first', { type: 'api_error' }),
    busy: error(503, 'server busy, please try again. maximum pending requests exceeded'),
    refuses: (body) =>
      body.max_completion_tokens ? error(500, 'The limit was not understood, so the answer never ends.') : undefined,
    enforcesSchema: true,
    withReasoning: (content) => ({ content: `<think>private thoughts</think>\n${content}` }),
    offers: ['embeddings'],
  },
  // An older vLLM: errors without an `error` field, JSON mode only, and a template that opens the reasoning tag itself.
  compatible: {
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

export const DIALECTS: Record<PresetName, Dialect> = {
  ...KNOWN,
  gemini: KNOWN.xai,
  deepseek: KNOWN.xai,
  azure: KNOWN.openai,
};

export const RIGHT_KEY = 'right-key-0123456789';
export const TINY_PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

function answer(dialect: Dialect, { path, headers }: Arrival, body: Body): Raw {
  const key = headers.authorization?.replace('Bearer ', '') ?? '';
  const byModel: Record<string, Raw | undefined> = {
    missing: dialect.unknownModel,
    busy: dialect.busy,
    small: dialect.tooLong,
  };
  const refusal =
    (key === RIGHT_KEY ? undefined : dialect.badKey(key)) ?? byModel[body.model] ?? dialect.refuses?.(body, path);
  if (refusal) return refusal;
  if (path.endsWith('/embeddings'))
    return new Raw(200, {
      data: body.input?.map((text, index) => ({ index, embedding: [text.length, 0.5] })).reverse(),
    });
  if (path.endsWith('/generations')) {
    const inline = body.model.includes('gpt-image') || formatOf(body) === 'b64_json';
    return new Raw(200, { data: [inline ? { b64_json: TINY_PNG } : { url: 'https://images.example/1' }] });
  }
  // The model knows the field's name only from a schema that is enforced, or one that it can read.
  const knowsSchema =
    (dialect.enforcesSchema && formatOf(body) === 'json_schema') ||
    body.messages?.some(({ content }) => content.includes('"colour"'));
  return new Raw(
    200,
    completion(null, { message: dialect.withReasoning(knowsSchema ? '{"colour": "green"}' : 'Green.') }),
  );
}

/** A local server that imitates one provider. The models `missing`, `busy` and `small` fail as their names say. */
export async function imitateProvider(
  name: PresetName,
): Promise<{ server: LocalServer; requests: (Arrival & { json: Body })[] }> {
  const requests: (Arrival & { json: Body })[] = [];
  const server = new LocalServer((arrival) => {
    const json: Body = JSON.parse(arrival.body);
    requests.push({ ...arrival, json });
    return answer(DIALECTS[name], arrival, json);
  });
  return { server: await server.start(), requests };
}
