import { Argument, type Command, Option } from 'commander';
import { addCollections } from './collections/commands.ts';
import { listed, positive, repeated, run } from './options.ts';
import { addPersonas } from './personas/commands.ts';
import { addStories } from './stories/commands.ts';

function addHistory(history: Command): void {
  history
    .command('import')
    .description("import a SillyTavern chat log as a user's past messages with a persona")
    .argument('<persona>', "the persona's id")
    .argument('<file>', 'the log, as JSONL')
    .option('--user <id>', 'whose chat it is', 'terminal')
    .option('--timezone <zone>', "for dates that name none (default: the user's, else the persona's)")
    .option('--character <name>', 'the speaker of a group chat who is the persona')
    .option('--hidden', 'also import the messages that were hidden')
    .action(run(async () => (await import('./history.ts')).importLog));
}

function addWebhooks(webhooks: Command): void {
  webhooks
    .command('list', { isDefault: true })
    .description('list endpoints')
    .action(run(async () => (await import('./webhooks.ts')).list));
  webhooks
    .command('create')
    .alias('add')
    .description('add an endpoint, and show its secret')
    .argument('<url>')
    .option('--events <types>', 'only these, parted by commas', listed)
    .option('--persona <id>', 'only this persona (may be repeated)', repeated)
    .option('--batched', "send a conversation's waiting events in one request")
    .action(run(async () => (await import('./webhooks.ts')).create));
  for (const [name, description] of [
    ['remove', 'delete an endpoint with its deliveries'],
    ['enable', 'send to an endpoint again'],
    ['disable', 'stop sending to an endpoint'],
    ['rotate', 'make a new secret; the old one signs too for a day'],
    ['test', 'send a webhook.test event'],
    ['deliveries', 'list the latest 100 deliveries'],
    ['replay', 'send dead deliveries again'],
  ] as const) {
    webhooks
      .command(name === 'remove' ? 'delete' : name)
      .description(description)
      .argument('<id>')
      .action(run<[string]>(async () => (await import('./webhooks.ts'))[name]));
  }
}

function addKeys(keys: Command): void {
  keys
    .command('list', { isDefault: true })
    .description('list keys')
    .action(run(async () => (await import('./keys.ts')).list));
  keys
    .command('create')
    .description('make a key, and show it once')
    .addArgument(new Argument('[name]', 'what it is for'))
    .option('--name <name>', 'in place of the argument')
    .addOption(new Option('--role <role>', 'what it may do').choices(['admin', 'chat', 'read']).default('chat'))
    .option('--persona <id>', 'only this persona (may be repeated)', repeated)
    .option('--requests-per-minute <number>', 'its rate limit', positive)
    .action(run(async () => (await import('./keys.ts')).create));
  keys
    .command('revoke')
    .alias('delete')
    .description('revoke a key and the tokens that it made')
    .argument('<id>')
    .action(run(async () => (await import('./keys.ts')).revoke));
}

/** Adds the commands that talk to a running Kith. */
export function addRemoteCommands(program: Command): void {
  program
    .command('send')
    .description("post a user's message to a persona")
    .argument('<persona>', "the persona's id")
    .argument('<text...>', 'the message, or - to read it from standard input')
    .option('--user <id>', 'who sends it', 'terminal')
    .option('--client-id <id>', 'a repeated one is not answered twice')
    .option('--wait', 'wait for the reply, and print it')
    .option('--timeout <seconds>', 'how long --wait waits', positive, 300)
    .action(run(async () => (await import('./send.ts')).send));
  addHistory(program.command('history').description('import past messages'));
  program
    .command('events')
    .description('print the event log, one event a line')
    .option('-f, --follow', 'print new events as they happen')
    .option('--persona <id>', "only this persona's")
    .option('--conversation <id>', "only this conversation's")
    .option('--room <id>', "only this room's")
    .option('--type <types>', 'only these, parted by commas', listed)
    .option('--cursor <cursor>', 'start after this cursor')
    .action(run(async () => (await import('./events.ts')).events));
  program
    .command('feedback')
    .description("list feedback on personas' messages, newest first")
    .option('--persona <id>', "only this persona's")
    .option('--variant <name>', "only this variant's")
    .addOption(new Option('--rating <rating>', 'only this rating').choices(['up', 'down']))
    .option('--pairs', 'print preference pairs for training, as JSON Lines')
    .action(run(async () => (await import('./feedback.ts')).feedback));
  program
    .command('status')
    .description('show the state of a running Kith')
    .action(run(async () => (await import('./status.ts')).status));
  addPersonas(program.command('personas').description('list, create, import, export, delete and apply personas'));
  addCollections(program.command('collections').description('sync, list, search and delete collections of documents'));
  addStories(program.command('stories').description('apply, list, run and delete stories'));
  addWebhooks(program.command('webhooks').description('manage the endpoints that get events'));
  addKeys(program.command('keys').description('manage API keys'));
}
