import { type Command, Option } from 'commander';
import { run } from '../options.ts';

export function addStories(stories: Command): void {
  stories
    .command('list', { isDefault: true })
    .description('list stories')
    .action(run(async () => (await import('./manage.ts')).list));
  stories
    .command('apply')
    .description("save story files, each under its file's name")
    .argument('<paths...>', 'files, or folders of them')
    .option('--dry-run', 'show what would change, and change nothing')
    .action(run(async () => (await import('./apply.ts')).apply));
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
    .action(run(async () => (await import('./manage.ts')).run));
  stories
    .command('delete')
    .description('delete a story; runs that have begun go on')
    .argument('<id>')
    .option('-y, --yes', 'do not ask on a terminal')
    .action(run(async () => (await import('./manage.ts')).remove));
}
