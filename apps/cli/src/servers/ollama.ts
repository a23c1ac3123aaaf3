import { z } from 'zod';
import { type Endpoint, read } from './endpoint.ts';
import { type Inventory, seemsToChat } from './kinds.ts';

const Version = z.object({ version: z.string() });
const Models = z.object({
  models: z
    .array(z.object({ name: z.string(), remote_host: z.string().optional(), context_length: z.number().optional() }))
    .nullable(),
});
const Details = z.object({ capabilities: z.array(z.string()) });

export async function inspectOllama(endpoint: Endpoint): Promise<Inventory | undefined> {
  if (!(await read(endpoint, '/api/version', Version))) return undefined;
  const installed = await read(endpoint, '/api/tags', Models);
  if (!installed) return undefined;
  const loaded = await read(endpoint, '/api/ps', Models);
  const models: Inventory['models'] = [];
  for (const { name, remote_host: host } of installed.models ?? []) {
    const details = await read(endpoint, '/api/show', Details, { model: name });
    if (!(details?.capabilities.includes('completion') ?? seemsToChat(name))) continue;
    const contextTokens = loaded?.models?.find((model) => model.name === name)?.context_length;
    models.push({ name, contextTokens, cloud: Boolean(host) || /[:-]cloud$/i.test(name) });
  }
  return { kind: 'ollama', models };
}
