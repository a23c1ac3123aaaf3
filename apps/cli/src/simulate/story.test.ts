import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { kith, ROOT } from '@kith/fixtures/kith';
import { temporaryFolder } from '@kith/testkit';
import { afterAll, expect, test } from 'vitest';

const folder = temporaryFolder('simulate-story');
const EXAMPLE = join(ROOT, 'examples/story');
afterAll(() => rmSync(folder, { recursive: true }));

async function simulate(cast: string, story: string, script: string, ...more: string[]): Promise<string> {
  const run = kith(['simulate', join(EXAMPLE, cast), '--story', story, '--script', script, ...more], folder);
  return `${await run.exited} ${run.output}`;
}

function file(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return name;
}

test.concurrent("a cast plays the example's script, and the diary shows the branches that were skipped", async () => {
  const out = await simulate('cast', `${EXAMPLE}/wreck.yaml`, `${EXAMPLE}/script.yaml`);
  expect(out).toMatch(
    /^0 .*23:30 +Ilse: A flare.*23:33 +you: Joss.*waits for the operator.*23:39 +\(launch_boat: succeeded: \{"survivors":5\}.*Joss: All of them.*\[lamp\] skipped.*has completed/s,
  );
});

test.concurrent('days pass in a direct chat, each call has its own result, and what still waits is listed', async () => {
  const story = `beats:
    - { id: one, action: roll }
    - { id: two, after: one, wait: 1d, action: roll }
    - { id: won, after: two, when: { result: two.total, above: 6 }, text: You win. }
    - { id: gift, after: won, action: give }
    - { id: never, until: { state: plan, is: boat } }
    - { id: last, after: never }`;
  const script = `
    actions: { roll: { results: [{ total: 2 }, { total: 9 }] }, give: { approval: operator } }
    moves: [{ wait: 1h, start: true }, { wait: 1d 5m, deny: gift }]`;
  const files = [file('dice.yaml', story), file('dice-script.yaml', script)];
  expect(await simulate('cast/ilse.yaml', ...files, '--start', '2027-03-08', '--days', '3')).toMatch(
    /^0 .*03-08 13:00 .*"total":2.*03-09 13:00 .*"total":9.*You win.*give: denied.*still running:\n +\[never\] waits for the condition .*until 2027-04-07 13:00\n +\[last\] waits for the beats never/s,
  );
});

test.concurrent('a move that cannot be made is named, after the diary so far', async () => {
  const script = file('early.yaml', 'moves: [{ approve: launch }]');
  const out = await simulate('cast', `${EXAMPLE}/wreck.yaml`, script);
  expect(out).toMatch(/^1 .*\[chosen\] waits for/s);
  expect(out).toContain('moves.0: The beat "launch" waits for no approval. It is pending.');
  expect(await simulate('cast', `${EXAMPLE}/wreck.yaml`, file('list.yaml', '- say: hi'))).toMatch(
    /^1 .*list\.yaml: .*must have `moves:`/,
  );
});
