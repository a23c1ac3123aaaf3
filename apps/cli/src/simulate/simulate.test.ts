import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { kith, ROOT } from '@kith/fixtures/kith';
import { temporaryFolder } from '@kith/testkit';
import { afterAll, expect, test } from 'vitest';

const folder = temporaryFolder('simulate');
const MINA = join(ROOT, 'examples/fleet/mina.yaml');
afterAll(() => rmSync(folder, { recursive: true }));

test('it prints a week of blocks, messages, delays and openers, and stores nothing', async () => {
  writeFileSync(
    join(folder, 'script.yaml'),
    `- {day: 2, time: 3:00, text: "do you have a cat?"}
- {day: 1, time: 9:00, userId: sam, trigger: {cron: "30 18 * * 2,4", text: Homework time}}
- {day: 1, time: 9:00, userId: sam, trigger: {afterSilenceSeconds: 7200, text: Still there}}`,
  );
  const run = kith(['simulate', MINA, '--days', '7', '--start', '2027-03-08', '--script', 'script.yaml'], folder);
  expect(await run.exited).toBe(0);
  expect(run.output).toMatch(
    /Day 1 of 7: Monday.*09:00-12:30 +work.*03:00 +you: do you have a cat.*waits: offline.*Miso.*\[after [45] h.*\[opener.*Day 7 of 7/s,
  );
  expect(run.output.match(/18:30 .* > sam: Homework time/g)).toHaveLength(2);
  expect(run.output).toMatch(/11:00 .* > sam: Still there/);
  expect(readdirSync(folder)).toEqual(['script.yaml']);
});

test('a bad script is named with its fault', async () => {
  writeFileSync(join(folder, 'script.yaml'), '- {day: 1, time: noon, text: hi}');
  const run = kith(['simulate', MINA, '--script', 'script.yaml'], folder);
  expect([await run.exited, run.output]).toEqual([1, 'kith: script.yaml: 0.time: Must be a local time such as 07:30']);
});
