import { type Command, Option } from 'commander';
import { run } from '../options.ts';

const withSettings = (command: Command): Command =>
  command
    .option('--id <id>', 'the id to give it')
    .option('--timezone <zone>', 'such as Europe/Lisbon')
    .option('--locale <tag>', 'such as pt-BR')
    .option('--country <code>', 'whose public holidays it keeps, such as PT')
    .addOption(new Option('--pace <pace>', 'how fast it answers').choices(['instant', 'brisk', 'human']))
    .option('--openers', 'it may write first');

export function addPersonas(personas: Command): void {
  personas
    .command('list', { isDefault: true })
    .description('list personas, with what each is doing')
    .option('--search <text>', 'a part of the name or the id')
    .action(run(async () => (await import('./manage.ts')).list));
  withSettings(personas.command('create'))
    .description('create a persona from a name and a seed')
    .argument('[name]')
    .argument('[seed]', 'who it is, in free text')
    .option('--name <name>', 'in place of the first argument')
    .option('--seed <text>', 'in place of the second argument')
    .option('--seed-file <file>', 'read the seed from a text file')
    .option('--no-routine', 'keep it free at any hour')
    .option('--wait', 'return once it is prepared')
    .action(run(async () => (await import('./manage.ts')).create));
  withSettings(personas.command('import'))
    .description("create personas from character files: Kith's own, Character Cards and other apps' exports")
    .argument('<files...>')
    .action(run(async () => (await import('./manage.ts')).importFiles));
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
    .action(run(async () => (await import('./manage.ts')).exportFile));
  personas
    .command('versions')
    .description("list a persona's versions, or show what one changed")
    .argument('<id>')
    .argument('[version]')
    .option('--against <version>', 'compare with this one (default: the one before)')
    .action(run(async () => (await import('./versions.ts')).versions));
  personas
    .command('restore')
    .description('make a persona as it was at a version')
    .argument('<id>')
    .argument('<version>')
    .action(run(async () => (await import('./versions.ts')).restore));
  personas
    .command('image')
    .description("set a persona's picture")
    .argument('<id>')
    .argument('<file>', 'a PNG, a JPEG or a WebP')
    .action(run(async () => (await import('./manage.ts')).setImage));
  personas
    .command('delete')
    .description('delete a persona with its conversations and memories')
    .argument('<id>')
    .option('-y, --yes', 'do not ask on a terminal')
    .action(run(async () => (await import('./manage.ts')).remove));
  personas
    .command('apply')
    .description('bring the fleet in line with a folder of persona files')
    .argument('<dir>')
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--prune', 'also delete the personas and added facts that no file has')
    .option('-y, --yes', 'do not ask on a terminal')
    .action(run(async () => (await import('./apply.ts')).apply));
}
