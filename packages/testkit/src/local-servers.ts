import type { ServerResponse } from 'node:http';
import { type Arrival, LocalServer, Raw } from './http.ts';
import { completion } from './model-server.ts';

export type LocalKind = 'ollama' | 'lmstudio' | 'llama.cpp' | 'vllm' | 'compatible';

export interface ChatRequest {
  model: string;
  /** The schema's name, if the request has one. */
  schema: string | undefined;
  body: string;
}

/** An answer that fits each of Kith's schemas, since each reads only its own fields. */
const FITS_ALL = {
  messages: ['yes, a grey one'],
  facts: [],
  blocks: [],
  days: [],
  crisis: false,
  send: true,
  notes: [],
  broken: [],
  speaker: 1,
  digest: 'They talked.',
};

const NOT_FOUND = new Raw(404, '404 page not found');
const isEmbedding = (name: string): boolean => name.startsWith('vectors');

/** Imitates a server that people run themselves. A model whose name starts with `vectors` only embeds. */
export class LocalModelServer {
  models: string[] = ['chatty'];
  /** Ollama passes these models on to its cloud. */
  cloud: string[] = [];
  contextTokens = 8192;
  key: string | undefined;
  /** The lines that follow the start of a pull. Only a `success` installs the model. */
  pullLines: object[] = [{ status: 'verifying sha256 digest' }, { status: 'success' }];
  /** Gives an answer of its own to a chat request, or nothing for the usual one. */
  onChat: (request: ChatRequest, response: ServerResponse) => Promise<Raw | undefined> | Raw | undefined = () =>
    undefined;
  readonly arrivals: Arrival[] = [];
  readonly chats: ChatRequest[] = [];
  readonly server = new LocalServer((arrival, response) => this.#answer(arrival, response));
  readonly #loaded = new Set<string>();

  constructor(readonly kind: LocalKind) {}

  get origin(): string {
    return this.server.origin;
  }

  async #answer(arrival: Arrival, response: ServerResponse): Promise<Raw> {
    this.arrivals.push(arrival);
    const { path, headers, body } = arrival;
    const open = this.kind === 'llama.cpp' && path === '/v1/models';
    if (this.key && !open && headers.authorization !== `Bearer ${this.key}`)
      return new Raw(401, { error: { message: 'Invalid API Key' } });
    if (path === '/v1/chat/completions') return this.#chat(body, response);
    if (path === '/api/pull' && this.kind === 'ollama') return this.#pull(JSON.parse(body).model);
    const answer = path === '/v1/models' ? this.#list() : this.#ownRoutes(body)[path];
    if (answer) return new Raw(200, answer);
    // LM Studio answers an unknown route with a 200.
    return this.kind === 'lmstudio'
      ? new Raw(200, { error: `Unexpected endpoint or method. (GET ${path})` })
      : NOT_FOUND;
  }

  #list(): object {
    const owner = {
      ollama: 'library',
      lmstudio: 'organization_owner',
      'llama.cpp': 'llamacpp',
      vllm: 'vllm',
      compatible: 'acme',
    };
    const context = this.kind === 'vllm' && { max_model_len: this.contextTokens };
    const data = this.models.map((id) => ({ id, object: 'model', owned_by: owner[this.kind], ...context }));
    return { object: 'list', data: data.length === 0 && this.kind === 'ollama' ? null : data };
  }

  #ownRoutes(body: string): Record<string, object> {
    const { kind, models, contextTokens } = this;
    if (kind === 'llama.cpp') return { '/props': { default_generation_settings: { n_ctx: contextTokens } } };
    if (kind === 'lmstudio') {
      const data = models.map((id) => ({
        id,
        type: isEmbedding(id) ? 'embeddings' : 'llm',
        max_context_length: 131_072,
        ...(this.#loaded.has(id) ? { state: 'loaded', loaded_context_length: contextTokens } : { state: 'not-loaded' }),
      }));
      return { '/api/v0/models': { object: 'list', data } };
    }
    if (kind !== 'ollama') return {};
    const remote = (name: string): object =>
      this.cloud.includes(name) ? { remote_host: 'https://ollama.com:443' } : {};
    return {
      '/api/version': { version: '0.24.0' },
      '/api/tags': { models: models.map((name) => ({ name, model: name, ...remote(name) })) },
      '/api/ps': { models: [...this.#loaded].map((name) => ({ name, model: name, context_length: contextTokens })) },
      '/api/show': { capabilities: [body && isEmbedding(JSON.parse(body).model) ? 'embedding' : 'completion'] },
    };
  }

  async #chat(body: string, response: ServerResponse): Promise<Raw> {
    const { model, response_format: format } = JSON.parse(body);
    const request: ChatRequest = { model, schema: format?.json_schema?.name, body };
    this.chats.push(request);
    if (!this.models.includes(model)) return new Raw(404, { error: { message: `model '${model}' not found` } });
    this.#loaded.add(model);
    const keep = request.schema?.endsWith('_memories') ? [] : true;
    const usual = JSON.stringify({ ...FITS_ALL, keep });
    return (await this.onChat(request, response)) ?? new Raw(200, completion(usual));
  }

  #pull(model: string): Raw {
    const layer = { status: 'pulling 6a0746a1ec1a', digest: 'sha256:6a0746a1ec1a', total: 2e9 };
    const lines = [{ status: 'pulling manifest' }, layer, { ...layer, completed: 1e9 }, ...this.pullLines];
    if (lines.some((line) => 'status' in line && line.status === 'success'))
      this.models.push(model.includes(':') ? model : `${model}:latest`);
    const stream = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    return new Raw(200, stream, { 'content-type': 'application/x-ndjson' });
  }
}
