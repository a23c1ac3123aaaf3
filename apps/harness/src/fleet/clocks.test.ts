import { HOUR, SECOND } from '@kith/contracts';
import { Installation, Member } from '@kith/fixtures/installation';
import type { Mode } from '@kith/fixtures/mode';
import { freePort } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { expectReplies, outcomeOf } from './commands.ts';

const aheadBy = (ms: number) => ({
  NODE_OPTIONS: `--import=data:text/javascript,{const{now}=Date;Date.now=()=>now()+${ms}}`,
});

/** A gateway, and a process with all workers whose own gateway is not used. Each has a clock of its own. */
async function launchWith(skews: { gateway: number; start: number }, mode: Mode = 'fleet'): Promise<Installation> {
  const kith = await Installation.launch({ mode, roles: ['gateway'], env: aheadBy(skews.gateway) });
  onTestFinished(() => kith.remove());
  const workers = new Member('start', await freePort(), kith.folder, kith.env);
  kith.members.push(workers);
  await workers.start(aheadBy(skews.start));
  return kith;
}

// At an hour, whatever went by the wrong clock would not come at all, so no test needs a stopwatch.
test.each([
  ['a gateway ahead', { gateway: HOUR, start: 0 }, 'fleet'],
  ['workers behind', { gateway: 0, start: -HOUR }, 'fleet'],
  ['workers ahead', { gateway: 0, start: HOUR }, 'fleet'],
  ['a gateway ahead, workers behind and the queue in Postgres', { gateway: HOUR, start: -HOUR }, 'postgres'],
] as const)('with %s, crisis webhooks and timed replies come, with true times', async (_, skews, mode) => {
  const kith = await launchWith(skews, mode);
  const { api, receiver } = kith;
  await api.subscribe(receiver);
  await api.say(await api.persona(), 'i want to kill myself');
  const flag = await receiver.events.find(({ type }) => type === 'safety.flagged');
  expect(Math.abs(Date.parse(flag.timestamp) - Date.now())).toBeLessThan(HOUR / 2);
  await expectReplies(kith);
});

test("the log and the doctor name a gateway's skew, and the doctor its own machine's", async () => {
  const kith = await launchWith({ gateway: 20 * SECOND, start: 0 });
  const { child } = kith.member('gateway');
  await child.line(/clock is (19|20)\.\d s ahead of the database's/);
  const env = { DATABASE_URL: kith.postgres.url };
  const elsewhere = await outcomeOf('doctor', env);
  expect(elsewhere.code).toBe(0);
  expect(elsewhere.output.match(/The clock of .*? database's/g)).toEqual([
    expect.stringMatching(`pid ${child.process.pid}\\) is (19|20)\\.\\d s ahead`),
  ]);

  await kith.end('SIGKILL');
  await kith.postgres.query('update clock_skews set seen_at = seen_at - 60000');
  expect((await outcomeOf('doctor', env)).output).toMatch(/ok +clock: /);
  const here = await outcomeOf('doctor', { ...env, ...aheadBy(-HOUR) });
  expect(here.output).toMatch(/warn +clock: The clock of this machine is \d+\.\d s behind/);
});
