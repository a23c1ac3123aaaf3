import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TEST_KEY } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { cleanEnvironment, kith, ROOT } from '@kith/fixtures/kith';
import { Child } from '@kith/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';

let installation: Installation;
beforeAll(async () => {
  installation = await Installation.launch({
    mode: 'embedded',
    env: { KITH_MODEL: undefined, KITH_MODEL_URL: undefined },
  });
});
afterAll(() => installation?.remove());

const env = () => ({ KITH_URL: installation.api.url, KITH_API_KEY: TEST_KEY });

async function run(...args: string[]): Promise<string> {
  const child = kith(args, installation.folder, env());
  return `${await child.exited} ${child.output}`;
}

test.concurrent('a folder is saved only if every file is good, and a run is followed to its end', async () => {
  const write = (name, text) => writeFileSync(join(installation.folder, 'plots', name), text);
  mkdirSync(join(installation.folder, 'plots'));
  write('hello.yaml', 'beats: [{id: hi, text: Hi.}, {id: or, otherwise: hi, text: No.}]');
  write('loop.yml', 'beats: [{id: a, after: a}]');
  expect(await run('stories', 'apply', 'plots')).toMatch(/^1 .*loop\.yml: .*cycle/);
  write('loop.yml', 'beats: [{id: a}]');
  expect(await run('stories', 'apply', 'plots', '--dry-run')).toMatch(/^0 .*create +hello.*Changes to make: 2/s);
  expect(await run('stories', 'apply', 'plots')).toMatch(/^0 .*create +hello.*create +loop/s);
  write('loop.yml', 'beats: [{id: b}]');
  expect(await run('stories', 'apply', 'plots')).toMatch(/^0 .*unchanged +hello.*update +loop/s);
  expect(await run('stories', 'list')).toMatch(/hello +- +1 +2\nloop +- +2 +1/);

  const persona = await installation.api.persona();
  expect(await run('stories', 'run', 'hello', '--persona', persona, '--wait')).toMatch(
    /^0 .*hi +done.*or +skipped +unreached.*has completed/s,
  );
  expect(await run('stories', 'run', 'hello')).toMatch(/^1 .*Give --room/);
  expect(await run('stories', 'delete', 'loop')).toBe('0 Deleted loop.');
});

test.concurrent('examples/story plays to each of its three endings on the offline model', async () => {
  const example = `${ROOT}examples/story`;
  expect(await run('personas', 'apply', `${example}/cast`)).toMatch(/^0 /);
  expect(await run('stories', 'apply', `${example}/wreck.yaml`)).toMatch(/^0 /);
  async function play(input: string): Promise<string> {
    const game = new Child(process.execPath, [`${example}/play.mjs`], { env: { ...cleanEnvironment(), ...env() } });
    game.process.stdin?.end(input);
    expect(await game.exited, game.output).toBe(0);
    return game.output;
  }
  expect(await play('swim\nboat\nyes\n')).toMatch(/A flare.*May the boat go.*are aboard.*dawn.*brought the crew home/s);
  // These two never call the action, so it does not matter whose address it has.
  const [denied, lamp] = await Promise.all([play('boat\nno\n'), play('lamp\n')]);
  expect(denied).toMatch(/stays on the slip.*dawn.*its own way/s);
  expect(lamp).toMatch(/The lamp it is.*dawn.*its own way/s);
  expect(lamp).not.toContain('May the boat');
});
