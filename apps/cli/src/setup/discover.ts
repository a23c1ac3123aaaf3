import { KithError } from '@kith/contracts';
import { PRESET, type Provider, providersOf } from '@kith/models';
import { rootOf, statusOf } from '../servers/endpoint.ts';
import { inspect } from '../servers/inspect.ts';
import { isKind } from '../servers/kinds.ts';
import type { Present } from './present.ts';
import type { Server } from './source.ts';

/** A server that answered. One that is `locked` wants a key that the settings do not give it. */
export type Found = Server & { locked: boolean };

const OLLAMA_PORT = 11434;
const USUAL_ROOTS = [OLLAMA_PORT, 1234, 8080].map((port) => `http://127.0.0.1:${port}`);

const identityOf = (url: string): string => rootOf(url).replace('//localhost', '//127.0.0.1');
export const isSameServer = (url: string | undefined, other: string): boolean =>
  url !== undefined && URL.canParse(url) && identityOf(url) === identityOf(other);

/**
 * Completes OLLAMA_HOST to a URL. The value may lack the scheme, the host or the port, and may name every interface.
 */
function ollamaHost(value: string): string {
  const host = value
    .replace(/^:/, '127.0.0.1:')
    .replace(/(^|\/\/)(0\.0\.0\.0|\[::\])/, (_, start) => `${start}127.0.0.1`);
  if (host.includes('://')) return host;
  return `http://${/:\d+(\/|$)/.test(host) ? host : host.replace(/\/|$/, `:${OLLAMA_PORT}$&`)}`;
}

/** Lists where to look without --server: the servers that the settings name, OLLAMA_HOST and the usual ports. */
export function usualRoots({ config, env }: Pick<Present, 'config' | 'env'>): string[] {
  const configured = Object.entries(config.providers).map(([name, { url }]) => isKind(name) && url);
  const urls = [...configured, config.modelUrl, env.OLLAMA_HOST && ollamaHost(env.OLLAMA_HOST.trim()), ...USUAL_ROOTS];
  return distinct(urls.filter((url): url is string => typeof url === 'string' && URL.canParse(url)));
}

function distinct(urls: string[]): string[] {
  return urls.filter((url, index) => urls.findIndex((other) => isSameServer(other, url)) === index).map(rootOf);
}

/** Parses the addresses of --server. An error does not quote a wrong one, since it may contain a key. */
export function givenRoots(servers: string[]): string[] {
  const urls = servers.map((server) => (server.includes('://') ? server : `http://${server}`));
  if (urls.every((url) => /^https?:\/\/[^@?]+$/.test(url) && URL.canParse(url))) return distinct(urls);
  throw new KithError(
    'invalid_request',
    '--server must be an http or https address without a password or a query, such as http://127.0.0.1:11434.',
  );
}

/** Lists the providers in the settings that already lead to this server. Only their keys are sent to it. */
export function providersAt({ config, env }: Present, root: string): Provider[] {
  return [...providersOf(config, env).values()].filter(
    ({ preset, url }) => !PRESET[preset].needsKey && isSameServer(url, root),
  );
}

/** Returns the model server that listens at an address, or undefined if there is none. */
export async function lookAt(endpoint: Pick<Server, 'root' | 'key' | 'headers'>): Promise<Found | undefined> {
  const status = await statusOf(endpoint, '/v1/models');
  if (status === undefined) return undefined;
  if (status === 401) return { ...endpoint, kind: 'compatible', models: [], locked: true };
  const inventory = await inspect(endpoint);
  // llama-server lists its models to anyone, and guards the rest.
  const locked = inventory?.kind === 'llama.cpp' && (await statusOf(endpoint, '/props')) === 401;
  return inventory && { ...endpoint, ...inventory, locked };
}

export async function findServers(present: Present, roots: string[]): Promise<Found[]> {
  const found = await Promise.all(
    roots.map((root) => {
      const known = providersAt(present, root).find(({ key, headers }) => key || headers);
      return lookAt({ root, key: known?.key, headers: known?.headers });
    }),
  );
  return found.filter((server) => server !== undefined);
}
