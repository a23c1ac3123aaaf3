import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import type { Session } from './session.ts';

function positive(text: string): number {
  if (Number(text) > 0 && Number(text) < 2e6) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0 and below 2,000,000.');
}

const listed = (text: string, before: string[] = []): string[] => [
  ...before,
  ...text.split(',').map((item) => item.trim()),
];
export const repeated = (text: string, before: string[] = []): string[] => [...before, text];

/** Makes an action of a function that is loaded only when it runs, and that takes a session before its arguments. */
function run<Arguments extends unknown[]>(
  load: () => Promise<(session: Session, ...given: Arguments) => Promise<void>>,
): (this: Command, ...given: Arguments) => Promise<void> {
  return async function (this: Command, ...given: Arguments): Promise<void> {
    const [{ openSession }, action] = await Promise.all([import('./session.ts'), load()]);
    await action(openSession(this.optsWithGlobals()), ...given);
  };
}

const withSettings = (command: Command): Command =>
  command
    .option('--id <id>', 'the id to give it')
    .option('--timezone <zone>', 'such as Europe/Lisbon')
    .option('--locale <tag>', 'such as pt-BR')
    .option('--country <code>', 'whose public holidays it keeps, such as PT')
    .addOption(new Option('--pace <pace>', 'how fast it answers').choices(['instant', 'brisk', 'human']))
    .option('--openers', 'it may write first');

function addPersonas(personas: Command): void {
  personas
    .command('list', { isDefault: true })
    .description('list personas, with what each is doing')
    .option('--search <text>', 'a part of the name or the id')
    .action(run(async () => (await import('./personas/manage.ts')).list));
  withSettings(personas.command('create'))
    .description('create a persona from a name and a seed')
    .argument('[name]')
    .argument('[seed]', 'who it is, in free text')
    .option('--name <name>', 'in place of the first argument')
    .option('--seed <text>', 'in place of the second argument')
    .option('--seed-file <file>', 'read the seed from a text file')
    .option('--no-routine', 'keep it free at any hour')
    .option('--wait', 'return once it is prepared')
    .action(run(async () => (await import('./personas/manage.ts')).create));
  withSettings(personas.command('import'))
    .description("create personas from character files: Kith's own, Character Cards and other apps' exports")
    .argument('<files...>')
    .action(run(async () => (await import('./personas/manage.ts')).importFiles));
  personas
    .command('export')
    .description("write a persona as Kith's own character file, or as a Character Card")
    .argument('<id>')
    .argument('[file]', 'where to write it (default: standard output)')
    .option('-o, --output <file>', 'in place of the second argument')
    .addOption(
      new Option('--format <format>', "default: by the file's name, else yaml").choices([
        'yaml',
        'json',
        'card',
        'png',
      ]),
    )
    .action(run(async () => (await import('./personas/manage.ts')).exportFile));
  personas
    .command('versions')
    .description("list a persona's versions, or show what one changed")
    .argument('<id>')
    .argument('[version]')
    .option('--against <version>', 'compare with this one (default: the one before)')
    .action(run(async () => (await import('./personas/versions.ts')).versions));
  personas
    .command('restore')
    .description('make a persona as it was at a version')
    .argument('<id>')
    .argument('<version>')
    .action(run(async () => (await import('./personas/versions.ts')).restore));
  personas
    .command('image')
    .description("set a persona's picture")
    .argument('<id>')
    .argument('<file>', 'a PNG, a JPEG or a WebP')
    .action(run(async () => (await import('./personas/manage.ts')).setImage));
  personas
    .command('delete')
    .description('delete a persona with its conversations and memories')
    .argument('<id>')
    .option('-y, --yes', 'do not ask on a terminal')
    .action(run(async () => (await import('./personas/manage.ts')).remove));
  personas
    .command('apply')
    .description('bring the fleet in line with a folder of persona files')
    .argument('<dir>')
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--prune', 'also delete the personas and added facts that no file has')
    .option('-y, --yes', 'do not ask on a terminal')
    .action(run(async () => (await import('./personas/apply.ts')).apply));
}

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

function addCollections(collections: Command): void {
  collections
    .command('list', { isDefault: true })
    .description('list collections')
    .action(run(async () => (await import('./collections/manage.ts')).list));
  collections
    .command('sync')
    .description('bring a collection in line with a folder of documents, and wait until they are ready')
    .argument('<dir>')
    .option('--id <id>', "the collection, which is made if needed (default: the folder's name)")
    .option('--locale <tag>', "the documents' language, for a new collection (default: en)")
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--prune', 'also delete the documents that have no file')
    .option('--force', 'let --prune delete more than half of the documents')
    .option('--timeout <seconds>', 'stop waiting after this long without progress', positive, 180)
    .option('-y, --yes', 'do not ask on a terminal')
    .action(run(async () => (await import('./collections/sync.ts')).sync));
  collections
    .command('search')
    .description("search a collection's passages, best first")
    .argument('<id>')
    .argument('<query...>')
    .option('--limit <number>', 'how many passages', positive, 5)
    .action(run(async () => (await import('./collections/manage.ts')).search));
  collections
    .command('delete')
    .description('delete a collection with its documents')
    .argument('<id>')
    .option('-y, --yes', 'do not ask on a terminal')
    .action(run(async () => (await import('./collections/manage.ts')).remove));
}

function addStories(stories: Command): void {
  stories
    .command('list', { isDefault: true })
    .description('list stories')
    .action(run(async () => (await import('./stories/manage.ts')).list));
  stories
    .command('apply')
    .description("save story files, each under its file's name")
    .argument('<paths...>', 'files, or folders of them')
    .option('--dry-run', 'show what would change, and change nothing')
    .action(run(async () => (await import('./stories/apply.ts')).apply));
  stories
    .command('run')
    .description('start a story in a room or a direct chat')
    .argument('<id>')
    .addOption(new Option('--room <id>', 'in this room').conflicts(['conversation', 'persona', 'user']))
    .addOption(new Option('--conversation <id>', 'in this conversation').conflicts(['persona', 'user']))
    .option('--persona <id>', "in this persona's chat with --user")
    .option('--user <id>', 'whose chat it is', 'terminal')
    .addOption(new Option('--consent <by>', 'record who asked for it').choices(['user', 'guardian']))
    .option('--client-id <id>', 'a repeated one starts no second run')
    .option('--wait', 'follow the run until it ends')
    .action(run(async () => (await import('./stories/manage.ts')).run));
  stories
    .command('delete')
    .description('delete a story; runs that have begun go on')
    .argument('<id>')
    .option('-y, --yes', 'do not ask on a terminal')
    .action(run(async () => (await import('./stories/manage.ts')).remove));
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
