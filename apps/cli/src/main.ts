#!/usr/bin/env node
import { VERSION } from '@kith/contracts/version';
import { Argument, Command, Option } from 'commander';
import { addRemoteCommands } from './commands.ts';
import { report } from './failure.ts';
import { repeated } from './options.ts';

// Each command is loaded when it runs, so that --help does not wait for a database driver.
const program = new Command('kith')
  .description('Runs AI personas who text like real contacts.')
  .version(VERSION)
  .option('--json', 'print results and errors as JSON')
  .option('--url <url>', 'the gateway of a running Kith (default: KITH_URL, else KITH_HOST and KITH_PORT)')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Run it with --help for usage.')
  .exitOverride();

program
  .command('start')
  .description('run the gateway and every worker in this process')
  .option('--sample', 'add a sample persona, and show how to reach it')
  .action(async (options) => (await import('./serve.ts')).start(options));

program
  .command('setup')
  .description('find a model, try it on a real reply, and write the settings for it')
  .option('--provider <name>', 'ollama, lmstudio, llama.cpp, vllm, or a hosted preset such as openai')
  .option('--server <url>', 'look only at this server (may be repeated)', repeated)
  .option('--model <name>', "the provider's name for the model")
  .option('--pull', 'let Ollama download the model if it lacks it')
  .option('--yes', 'allow a trial that may cost money')
  .action(async (options) => (await import('./setup/setup.ts')).setup({ ...program.opts(), ...options }));

program
  .command('gateway')
  .description('run the HTTP API alone')
  .action(async () => (await import('./serve.ts')).gateway());

program
  .command('worker')
  .description('run one worker alone')
  .addArgument(new Argument('<service>').choices(['memory', 'response', 'schedule', 'delivery']))
  .action(async (service) => (await import('./serve.ts')).worker(service));

program
  .command('bridge')
  .description('make personas of a running Kith contacts on Discord, Slack and Telegram, as kith.config.yaml says')
  .action(async () => (await import('./bridge.ts')).bridge(program.opts()));

program
  .command('mcp')
  .description('serve a running Kith to an MCP client, over standard input and output')
  .action(async () => (await import('./mcp.ts')).mcp(program.opts()));

program
  .command('migrate')
  .description('bring the database up to date, and stop')
  .action(async () => (await import('./migrate.ts')).migrate());

program
  .command('export')
  .description('write the whole installation to one file')
  .argument('<file>', 'where to write it, gzipped')
  .action(async (file) => (await import('./transfer.ts')).exportAll(file));

program
  .command('import')
  .description('read an export into an empty installation')
  .argument('<file>')
  .action(async (file) => (await import('./transfer.ts')).importAll(file));

program
  .command('doctor')
  .description('check the database, the queue and each model, with one call for each task that it serves')
  .action(async () => (await import('./doctor/doctor.ts')).doctor(program.opts()));

program
  .command('simulate')
  .description("live a persona's days in a throwaway database, and print them")
  .argument('<persona-file>', 'a character file of any kind that Kith imports, or with --story a folder for a room')
  .option('--days <number>', 'how many days', '7')
  .option('--story <file>', 'play this story; --script then holds its moves and actions')
  .option('--script <file>', 'a YAML or JSON list of {day, time, text, userId?} (default: a short built-in chat)')
  .option('--start <date>', 'the first day (default: today)')
  .option('--pace <pace>', 'instant, brisk or human', 'human')
  .option('--no-openers', 'the persona never writes first')
  .action(async (file, options) =>
    options.story === undefined
      ? (await import('./simulate/simulate.ts')).simulate(file, options)
      : (await import('./simulate/story.ts')).simulateStory(file, options),
  );

program
  .command('eval')
  .description('score a persona and its models on scenarios, and report how it texts (about 110 model calls)')
  .option('--scenarios <file>', 'your own, in YAML or JSON (default: twenty built-in ones)')
  .option('--persona <name>', 'a character file, or ID or ID@VERSION of a running Kith; twice to compare', repeated)
  .option('--model <name>', 'in place of KITH_MODEL; twice to compare', repeated)
  .option('--variant <name>', "one of the persona's variants; twice to compare", repeated)
  .addOption(new Option('--only <part>', 'play only this part').choices(['scenarios', 'small-talk']))
  .option('--min <percent>', 'exit with 1 below this score, which in a comparison is that of the second')
  .action(async (options) => (await import('./eval/eval.ts')).evaluate({ ...program.opts(), ...options }));

program
  .command('chat')
  .description('talk to a persona of a running Kith, or in one of its rooms')
  .argument('[persona]', "the persona's id (default: the first)")
  .argument('[others...]', 'with --room, the further personas of a new room')
  .option('--room <id>', 'talk in this room, which is made if needed from the personas that you name')
  .option('--user <id>', 'who you are', 'terminal')
  .option('--name <name>', 'with --room, the name that you go by')
  .action(async (persona, others, given, command) => {
    const options = { ...program.opts(), ...given };
    if (options.room !== undefined)
      return (await import('./chat/room.ts')).chatInRoom(persona === undefined ? [] : [persona, ...others], options);
    if (others.length > 0 || options.name !== undefined)
      command.error('error: --name and further personas need --room');
    return (await import('./chat/chat.ts')).chat(persona, options);
  });

addRemoteCommands(program);

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error, { json: program.opts().json === true });
}
// A driver that waits for a dead server must not keep the process alive.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
