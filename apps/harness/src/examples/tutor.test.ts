import { TEST_KEY } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { cleanEnvironment, ROOT } from '@kith/fixtures/kith';
import { Child } from '@kith/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';

let kith;

async function node(...args) {
  const env = { ...cleanEnvironment(), KITH_URL: kith.api.url, KITH_API_KEY: TEST_KEY };
  const child = new Child(process.execPath, args, { cwd: ROOT, env });
  expect(await child.exited, child.output).toBe(0);
  return child.output;
}

beforeAll(async () => {
  kith = await Installation.launch({ mode: 'embedded', env: { KITH_MODEL: undefined, KITH_MODEL_URL: undefined } });
  await node('dist/cli.js', 'personas', 'apply', 'examples/tutor');
});
afterAll(() => kith?.remove());

test.concurrent('the demo checks in with a minor, nudges them and sums up for the guardian, with no model', async () => {
  expect(await node('examples/tutor/demo.mjs')).toMatch(
    /The check-in.*Tutor: .*homework.*Learner: .*The nudge.*Tutor: "It has been a while.*For the guardian: .*fractions/s,
  );
});

test.concurrent("enrolling sets three triggers on the learner's clock, and enrolling again moves the hour", async () => {
  const enrol = (time) => node('examples/tutor/enrol.mjs', 'sam', 'Asia/Kathmandu', time);
  expect(await enrol('16:30')).toMatch(/check-in: (Mon|Tues|Wednes|Thurs|Fri)day.*16:30\n.*\ndigest: Sunday.*18:00/);
  expect(await enrol('7:05')).toMatch(/check-in: .*0?7:05\n/);
  const [{ id }] = await kith.api.all('/v1/conversations?userId=sam');
  expect(await kith.api.all(`/v1/triggers?conversationId=${id}`)).toHaveLength(3);
});
