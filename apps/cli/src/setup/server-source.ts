import { KithError, VARIABLE_OF } from '@kith/contracts';
import { PRESET } from '@kith/models';
import type { Dialog } from './dialog.ts';
import { type Found, isSameServer, lookAt, providersAt } from './discover.ts';
import { askForKey, checkedKey } from './keys.ts';
import type { Present } from './present.ts';
import type { Server, Source } from './source.ts';

/** Chooses the variable for a server's key. It is KITH_MODEL_KEY, unless another server's key is already there. */
function keyVariableFor({ root }: Found, { config, configFile }: Present): string {
  const usual = VARIABLE_OF.modelKey;
  if (isSameServer(config.modelUrl, root)) return usual;
  const taken = config.modelUrl !== undefined || configFile.text?.includes(`{${usual}`);
  return taken ? `SERVER_${new URL(root).host.replace(/\W/g, '_').toUpperCase()}_KEY` : usual;
}

async function unlock({ root }: Found, variable: string, { env }: Present, dialog: Dialog): Promise<Server> {
  const given = env[variable]?.trim();
  const key = given ? checkedKey(given, variable) : await askForKey(dialog, root, variable);
  const server = await lookAt({ root, key });
  if (server && !server.locked) return server;
  throw new KithError('unauthorized', `${root} refused the key. Set ${variable} to the one that it was started with.`);
}

/**
 * Chooses a server's provider name. A server keeps the name that it has in the settings. A new one never inherits the
 * key of another.
 */
function nameFor({ root, kind }: Server, present: Present): string {
  const { providers } = present.config;
  const known = providersAt(present, root).find(({ name }) => providers[name]);
  if (known) return known.name;
  const usual = kind === 'compatible' ? 'server' : kind;
  let name: string = usual;
  for (let number = 2; providers[name]?.key || providers[name]?.headers; number++) name = `${usual}-${number}`;
  return name;
}

export async function serverSource(found: Found, present: Present, dialog: Dialog): Promise<Source> {
  const variable = keyVariableFor(found, present);
  const server = found.locked ? await unlock(found, variable, present, dialog) : found;
  const name = nameFor(server, present);
  const own = present.config.providers[name];
  const source: Source = { name, server, entry: {}, variables: {} };

  const url = own?.url ?? (name === 'ollama' ? PRESET.ollama.url : undefined);
  if (!isSameServer(url, server.root)) source.entry.url = `${server.root}/v1`;
  if (server.kind === 'ollama' && name !== 'ollama') source.entry.preset = 'ollama';
  const keyIsSet = !found.locked && (own?.key !== undefined || name === 'ollama');
  if (server.key && !keyIsSet) {
    source.entry.key = `\${${variable}}`;
    source.variables[variable] = server.key;
  }
  return source;
}
