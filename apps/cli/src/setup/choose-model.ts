import { KithError } from '@kith/contracts';
import { listModels, type Provider } from '@kith/models';
import { findModel, inspect } from '../servers/inspect.ts';
import { KINDS, type ServedModel, seemsToChat } from '../servers/kinds.ts';
import { pull } from '../servers/pull.ts';
import type { Choice, Dialog } from './dialog.ts';
import type { Flags, Server } from './source.ts';

/** These models of Ollama's library chat without reasoning first. Each is listed with the size of its download. */
const SUGGESTED = { 'llama3.2': '2 GB', 'gemma3:4b': '3 GB', 'qwen2.5:7b': '5 GB' };

const gigabytes = (bytes: number): string => (bytes / 1e9).toFixed(2);
const choiceOf = (name: string, label = name): Choice<string> => ({ value: name, label, flags: `--model ${name}` });

/** Where the list may be incomplete, a terminal also takes a name that is typed. */
async function chooseOrType(dialog: Dialog, choices: Choice<string>[]): Promise<string> {
  const typed = dialog.interactive ? [choiceOf('', 'Another, by its name')] : [];
  const chosen = choices.length > 0 && (await dialog.choose('Which model?', [...choices, ...typed]));
  return chosen || dialog.text("What is the model's name?", 'Give it with --model.');
}

export async function chooseHostedModel(provider: Provider, flags: Flags, dialog: Dialog): Promise<ServedModel> {
  // A given name is not checked against the list, which lacks aliases and Azure's deployments.
  if (flags.model) return { name: flags.model };
  const names = await dialog.waiting(`Listing the models of ${provider.name}`, () => listModels(provider));
  const choices = names
    .filter(seemsToChat)
    .toSorted()
    .map((name) => choiceOf(name));
  return { name: await chooseOrType(dialog, choices) };
}

async function download(server: Server, name: string, flags: Flags, dialog: Dialog): Promise<ServedModel> {
  if (!flags.pull) await dialog.consent(`Ollama has no chat model ${name}. Download it?`, 'Add --pull to allow that.');
  await dialog.progress(`Downloading ${name}`, (advance) =>
    pull(server, name, ({ completed, total }) =>
      advance(Math.min(1, completed / total), `${gigabytes(completed)} of ${gigabytes(total)} GB`),
    ),
  );
  const model = findModel((await inspect(server)) ?? server, name);
  if (model) return model;
  throw new KithError('invalid_request', `${name} writes no text, so it cannot reply. Choose a chat model.`);
}

function askWhich(server: Server, dialog: Dialog): Promise<string> | string {
  const { kind, models, root } = server;
  const installed = models.map(({ name, cloud }) => choiceOf(name, cloud ? `${name}, in Ollama's cloud` : name));
  const [only] = installed;
  if (only && installed.length === 1 && !(dialog.interactive && kind === 'ollama')) return only.value;
  if (kind !== 'ollama') {
    if (only) return dialog.choose('Which model?', installed);
    throw new KithError('unavailable', `${KINDS[kind].title} at ${root} has no chat model. Load one, then try again.`);
  }
  const downloads = Object.entries(SUGGESTED)
    .filter(([name]) => !findModel(server, name))
    .map(([name, size]) => ({
      value: name,
      label: `${name}, a download of about ${size}`,
      flags: `--model ${name} --pull`,
    }));
  return chooseOrType(dialog, [...installed, ...downloads]);
}

export async function chooseServedModel(server: Server, flags: Flags, dialog: Dialog): Promise<ServedModel> {
  const name = flags.model ?? (await askWhich(server, dialog));
  // The name may come as KITH_MODEL spells it.
  const bare = name.startsWith(`${server.kind}/`) ? name.slice(server.kind.length + 1) : name;
  const model = findModel(server, name) ?? findModel(server, bare);
  if (model) return model;
  if (server.kind === 'ollama') return download(server, bare, flags, dialog);
  const names = server.models.map((each) => each.name).join(', ') || 'none';
  throw new KithError('invalid_request', `${server.root} has no chat model ${name}. For --model, it has: ${names}.`);
}
