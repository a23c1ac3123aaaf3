import { KithError } from '@kith/contracts';
import type { Provider } from '@kith/models';
import { findModel } from '../servers/inspect.ts';
import { isKind, KINDS } from '../servers/kinds.ts';
import type { Choice, Dialog } from './dialog.ts';
import { type Found, findServers, givenRoots, usualRoots } from './discover.ts';
import { hostedProviders, hostedSource } from './hosted-source.ts';
import type { Present } from './present.ts';
import { serverSource } from './server-source.ts';
import type { Flags, Source } from './source.ts';

const serverChoice = (server: Found): Choice<Found | Provider> => ({
  value: server,
  label: `${KINDS[server.kind].title} at ${server.root}`,
  flags: `--server ${server.root}`,
});

const hostedChoice = (provider: Provider): Choice<Found | Provider> => ({
  value: provider,
  label: `${provider.name}, ${provider.key ? `with the key in ${provider.keySetting}` : `which needs ${provider.keySetting}`}`,
  flags: `--provider ${provider.name}`,
});

/**
 * Says whether a server has a model of this name. It ignores that llama-server answers to any name, which would make it
 * fit every --model.
 */
const hasByName = (server: Found, model: string): boolean =>
  findModel(server, model)?.name.toLowerCase().startsWith(model.toLowerCase()) ?? false;

/** Finds the servers that fit the flags. If some have the model that is asked for, the others drop out. */
async function fittingServers({ provider, model }: Flags, roots: string[], present: Present): Promise<Found[]> {
  const servers = (await findServers(present, roots)).filter(
    ({ kind, locked }) => !provider || provider === 'compatible' || kind === provider || locked,
  );
  const having = servers.filter((server) => model && hasByName(server, model));
  return having.length > 0 ? having : servers;
}

async function pick(flags: Flags, present: Present, dialog: Dialog): Promise<Found | Provider> {
  const { provider, server } = flags;
  const hosted = hostedProviders(present);
  const named = hosted.find(({ name }) => name === provider);
  if (named && server)
    throw new KithError(
      'invalid_request',
      `${named.name} is a hosted provider. Give --provider or --server, not both.`,
    );
  if (named) return named;
  if (provider && !isKind(provider)) {
    const names = [...Object.keys(KINDS), ...hosted.map(({ name }) => name)];
    throw new KithError('invalid_request', `--provider must be one of: ${names.join(', ')}.`);
  }

  const roots = server ? givenRoots(server) : usualRoots(present);
  const servers = await dialog.waiting('Looking for model servers', () => fittingServers(flags, roots, present));
  const offered = provider || server ? [] : hosted;
  const ready = [...servers.map(serverChoice), ...offered.filter(({ key }) => key).map(hostedChoice)];
  const keyless = offered.filter(({ key }) => !key).map(hostedChoice);

  if (servers.length === 0) {
    const wanted = provider && isKind(provider) && provider !== 'compatible' ? KINDS[provider].title : 'model server';
    const absent = `No ${wanted} answers at ${roots.join(', ')}. Start one, or give its address with --server.`;
    if (offered.length === 0) throw new KithError('unavailable', absent);
    dialog.say(`${absent} Ollama is free, at https://ollama.com.`);
  }
  const choices = dialog.interactive || ready.length === 0 ? [...ready, ...keyless] : ready;
  const [only] = choices;
  if (!only || choices.length > 1) return dialog.choose('Where should the model come from?', choices);
  dialog.say(`Found: ${only.label}.`);
  return only.value;
}

/** Settles on a server or a hosted provider, and gets the key that it needs. */
export async function chooseSource(flags: Flags, present: Present, dialog: Dialog): Promise<Source> {
  const picked = await pick(flags, present, dialog);
  return 'root' in picked ? serverSource(picked, present, dialog) : hostedSource(picked, present, dialog);
}
