import { z } from 'zod';
import { type Endpoint, read } from './endpoint.ts';
import { type Inventory, type ServedModel, seemsToChat } from './kinds.ts';
import { inspectOllama } from './ollama.ts';

const tokens = z.number().int().positive().optional().catch(undefined);

const StudioModels = z.object({
  data: z.array(z.object({ id: z.string(), type: z.string(), loaded_context_length: tokens })),
});
const OpenAiModels = z.object({
  data: z.array(z.object({ id: z.string(), owned_by: z.string().nullish(), max_model_len: tokens })),
});
const Props = z.object({ default_generation_settings: z.object({ n_ctx: tokens }) });

async function inspectLmStudio(endpoint: Endpoint): Promise<Inventory | undefined> {
  const listed = await read(endpoint, '/api/v0/models', StudioModels);
  const models = listed?.data
    .filter(({ type }) => !type.startsWith('embedding'))
    .map(({ id, loaded_context_length }) => ({ name: id, contextTokens: loaded_context_length }));
  return models && { kind: 'lmstudio', models };
}

async function inspectCompatible(endpoint: Endpoint): Promise<Inventory | undefined> {
  const listed = await read(endpoint, '/v1/models', OpenAiModels);
  if (!listed) return undefined;
  const props = await read(endpoint, '/props', Props);
  const owner = listed.data[0]?.owned_by;
  const models = listed.data
    .filter(({ id }) => seemsToChat(id))
    .map(({ id, max_model_len }) => ({
      name: id,
      contextTokens: props?.default_generation_settings.n_ctx ?? max_model_len,
    }));
  if (props || owner === 'llamacpp') return { kind: 'llama.cpp', models };
  return { kind: owner === 'vllm' ? 'vllm' : 'compatible', models };
}

/** Works out which kind of server listens, and what it serves. It runs no model. Undefined means no model server. */
export async function inspect(endpoint: Endpoint): Promise<Inventory | undefined> {
  return (await inspectOllama(endpoint)) ?? (await inspectLmStudio(endpoint)) ?? inspectCompatible(endpoint);
}

/** Finds a model as the server would. Ollama adds `:latest`, and llama-server's one model answers to any name. */
export function findModel({ kind, models }: Inventory, name: string): ServedModel | undefined {
  const spellings = (kind === 'ollama' ? [name, `${name}:latest`] : [name]).map((each) => each.toLowerCase());
  const named = models.find((model) => spellings.includes(model.name.toLowerCase()));
  return named ?? (kind === 'llama.cpp' && models.length === 1 ? models[0] : undefined);
}
