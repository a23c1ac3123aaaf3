import type { PresetName } from '@kith/contracts';
import { answerMessages } from './anthropic.ts';
import { type Body, DIALECTS, type Dialect, formatOf } from './dialects.ts';
import { type Arrival, LocalServer, Raw } from './http.ts';
import { completion } from './model-server.ts';

export const RIGHT_KEY = 'right-key-0123456789';
export const TINY_PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

export type JsonArrival = Arrival & { json: Body };

export interface RecordingServer {
  server: LocalServer;
  requests: JsonArrival[];
}

/** A local server that keeps each request with its parsed body. */
export async function recordingServer(answer: (request: JsonArrival) => Raw): Promise<RecordingServer> {
  const requests: JsonArrival[] = [];
  const server = new LocalServer((arrival) => {
    const request = { ...arrival, json: JSON.parse(arrival.body || '{}') };
    requests.push(request);
    return answer(request);
  });
  return { server: await server.start(), requests };
}

function answerChat(dialect: Dialect, body: Body): Raw {
  // The model knows the field's name only from a schema that is enforced, or one that it can read.
  const knowsSchema =
    (dialect.enforcesSchema && formatOf(body) === 'json_schema') ||
    JSON.stringify(body.messages).includes('\\"colour\\"');
  const message = dialect.withReasoning(knowsSchema ? '{"colour": "green"}' : 'Green.');
  const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120, ...dialect.usage };
  return new Raw(200, { ...completion(null, { message }), usage });
}

function answer(name: PresetName, { path, headers, json: body }: JsonArrival): Raw {
  const dialect = DIALECTS[name];
  const key = headers.authorization?.replace('Bearer ', '') ?? '';
  const byModel: Record<string, Raw | undefined> = {
    missing: dialect.unknownModel,
    busy: dialect.busy,
    broke: dialect.broke,
    small: dialect.tooLong,
  };
  const refusal =
    (key === RIGHT_KEY ? undefined : dialect.badKey(key)) ?? byModel[body.model] ?? dialect.refuses?.(body, path);
  if (refusal) return refusal;

  const at = (route: string): boolean => path.split('?')[0] === `${dialect.root}/${route}`;
  if (at('models')) return new Raw(200, { data: [{ id: name === 'gemini' ? 'models/good' : 'good' }] });
  if (at('messages') && name === 'anthropic') return answerMessages(body, headers);
  if (at('chat/completions') && name !== 'anthropic') return answerChat(dialect, body);
  if (at('embeddings'))
    return new Raw(200, {
      data: body.input?.map((text, index) => ({ index, embedding: [text.length, 0.5] })).reverse(),
    });
  if (!at('images/generations')) return new Raw(404, 'Not Found');
  const inline = body.model.includes('gpt-image') || formatOf(body) === 'b64_json';
  return new Raw(200, { data: [inline ? { b64_json: TINY_PNG } : { url: 'https://images.example/1' }] });
}

/** A local server that imitates one provider at `url`. The models `missing`, `busy`, `broke` and `small` fail as named. */
export async function imitateProvider(name: PresetName): Promise<RecordingServer & { url: string }> {
  const imitation = await recordingServer((request) => answer(name, request));
  return { ...imitation, url: `${imitation.server.origin}${DIALECTS[name].root}` };
}
