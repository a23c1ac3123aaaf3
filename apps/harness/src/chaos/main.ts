import { Command, InvalidArgumentError } from 'commander';
import { runChaos } from './run.ts';

function seed(value: string, seeds: number[] = []): number[] {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError('A seed is a whole number.');
  return [...seeds, Number(value)];
}

const options = new Command('npm run chaos --')
  .option('--seed <numbers...>', 'one run for each seed (default: a random one)', seed)
  .option('--short', '60 conversations and 6 rooms, in place of 500 and 30')
  .parse()
  .opts<{ seed?: number[]; short?: boolean }>();
const size = options.short
  ? { conversations: 60, rooms: 6, spanMs: 110_000 }
  : { conversations: 500, rooms: 30, spanMs: 130_000 };

for (const each of options.seed ?? [Math.floor(Math.random() * 1e6)]) {
  const started = Date.now();
  const say = (line: string): void =>
    console.log(`seed ${each}, ${Math.round((Date.now() - started) / 1000)} s: ${line}`);
  const broken = await runChaos({ seed: each, messagesEach: 10, ...size }, say);
  for (const [name, faults] of Object.entries(broken))
    say(`FAILED ${name}, ${faults.length} times:\n  ${faults.slice(0, 10).join('\n  ')}`);
  if (Object.keys(broken).length > 0) process.exitCode = 1;
  else say('PASSED');
}
process.exit();
