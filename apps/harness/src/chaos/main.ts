import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '@kith/testkit';
import { Command, InvalidArgumentError, Option } from 'commander';
import { runChaos } from './run.ts';

function wholeNumber(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}

/** Fewer messages could leave out a kind of traffic. */
const SHORT = 780;

function size(value: string): number {
  if (wholeNumber(value) < SHORT) throw new InvalidArgumentError(`It must be at least ${SHORT}.`);
  return Number(value);
}

const options = new Command('npm run chaos --')
  .option('--seed <numbers...>', 'one run for each seed (default: a random one)', (value, seeds: number[] = []) => [
    ...seeds,
    wholeNumber(value),
  ])
  .option('--messages <count>', 'how many messages the users write, at least', size, 5000)
  .addOption(new Option('--short', `the same as --messages ${SHORT}`).conflicts('messages'))
  .parse()
  .opts<{ seed?: number[]; messages: number; short?: boolean }>();

// Only an exit ends the processes that a run has started, and a signal alone would leave them behind.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

for (const seed of options.seed ?? [Math.floor(Math.random() * 1e6)]) {
  const [started, folder] = [Date.now(), temporaryFolder(`chaos-${seed}`)];
  function say(line: string): void {
    console.log(`seed ${seed}, ${Math.round((Date.now() - started) / 1000)} s: ${line}`);
    appendFileSync(join(folder, 'progress.log'), `${new Date().toISOString()} ${line}\n`);
  }
  say(`The evidence and the logs go to ${folder}, which stays if the run fails`);
  const broken = await runChaos({ seed, messages: options.short ? SHORT : options.messages, folder, say });
  for (const [name, faults] of Object.entries(broken))
    say(`FAILED ${name}, ${faults.length} times:\n  ${faults.slice(0, 10).join('\n  ')}`);
  if (Object.keys(broken).length > 0) {
    writeFileSync(join(folder, 'broken.json'), JSON.stringify(broken, null, 2));
    say(`See ${folder}`);
    process.exitCode = 1;
  } else {
    say('PASSED');
    rmSync(folder, { recursive: true });
  }
}
process.exit();
