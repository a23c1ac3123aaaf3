import { type Provider, providersOf } from '@kith/models';
import { KITH, START } from '../command.ts';
import { isLoopback } from '../servers/endpoint.ts';
import { duration } from '../trial/limits.ts';
import { changesFor } from './changes.ts';
import { chooseHostedModel, chooseServedModel } from './choose-model.ts';
import { chooseSource } from './choose-source.ts';
import { type Dialog, scriptDialog } from './dialog.ts';
import { type Exchange, exchange } from './exchange.ts';
import { readPresent } from './present.ts';
import { settingsWith } from './preview.ts';
import { save } from './save.ts';
import type { Flags } from './source.ts';
import { summaryOf, warnOfLeftovers } from './summary.ts';
import { terminalDialog } from './terminal-dialog.ts';
import { contextSettings, paceSettings } from './tune.ts';

/** A server of the user's own may take this long to load a model and write the first reply. */
const FIRST_REPLY_SECONDS = 900;

function show({ message, persona, reply, ms }: Exchange, dialog: Dialog): void {
  const lines = reply.map((text) => `${persona}: ${text}`);
  dialog.say([`You: ${message}`, ...lines, `The reply took ${duration(ms)}.`].join('\n'));
  if (reply.length === 0)
    dialog.warn(`The answer was valid, but ${persona} said nothing. A larger model will do better.`);
}

/** Chooses a model, proves it with an exchange, and only then writes the settings. */
export async function setup(flags: Flags): Promise<void> {
  const { json = false } = flags;
  const present = readPresent();
  const dialog = process.stdin.isTTY && process.stdout.isTTY && !json ? terminalDialog() : scriptDialog({ json });

  const source = await chooseSource(flags, present, dialog);
  const { server } = source;
  const settings = settingsWith(present, source);
  const provider = providersOf(settings.config, settings.env).get(source.name) as Provider;
  const model = await (server ? chooseServedModel(server, flags, dialog) : chooseHostedModel(provider, flags, dialog));
  const id = `${source.name}/${model.name}`;

  // A server of no known kind may be a proxy for a paid service, even on loopback.
  const runsModel = server !== undefined && server.kind !== 'compatible' && !model.cloud;
  if (!(runsModel && isLoopback(server.root)) && !flags.yes)
    await dialog.consent(`Trying ${id} may cost money, for a few short calls. Go on?`, 'Add --yes to allow that.');

  const trialTimeoutSeconds = Math.max(provider.timeoutSeconds, server ? FIRST_REPLY_SECONDS : 0);
  const subject = { ...settings, id, trialTimeoutSeconds };
  const proof = await dialog.waiting(`Asking ${id} for a reply`, () => exchange(subject));
  show(proof, dialog);

  const context = server && !model.cloud ? await contextSettings(server, subject, dialog) : {};
  const ownHardware = server && !model.cloud && (runsModel || isLoopback(server.root));
  const pace = ownHardware ? await paceSettings(server, subject, provider, proof, dialog) : {};
  const changes = changesFor(id, { ...source, entry: { ...source.entry, ...context, ...pace } }, present);
  const files = save(id, changes, present);

  dialog.say(summaryOf(changes, present));
  warnOfLeftovers(changes, present, dialog);
  dialog.say(`Start Kith with: ${START}\nTry the model on every task with: ${KITH} doctor`);
  const { message, reply, ms } = proof;
  const result = { model: id, server: server && { kind: server.kind, url: server.root }, ...context, ...pace };
  if (json) console.log(JSON.stringify({ ...result, exchange: { message, reply, ms }, files }, null, 2));
}
