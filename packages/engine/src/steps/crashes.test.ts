import { DAY, HOUR, MINUTE } from '@kith/contracts';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';
import { STEPS } from '../index.ts';

const world = useWorld();

/** Starts two turns. `fault` runs before each draft of the first. */
async function turnsWith(fault: () => Promise<unknown>) {
  const personaId = await world.api.persona();
  const faulty = await world.api.say(personaId, 'a');
  const other = await world.api.say(personaId, 'a', { userId: 'ben' });
  const tries = { count: 0 };
  async function run(engine, step) {
    if (step.subject === faulty.conversationId) {
      tries.count += 1;
      await fault();
    }
    return STEPS.draft.run(engine, step, undefined);
  }
  world.handlers.draft = { ...STEPS.draft, run };
  return { faulty, other, tries, turn: () => world.api.get(`/v1/turns/${faulty.turnId}`) };
}

const failWith = (state: string) => world.db.query(`do $$ begin raise 'planted' using errcode = '${state}'; end $$`);

const withValueThatThrows = (error: Error) =>
  world.db.query('select $1::text', [
    {
      toPostgres() {
        throw error;
      },
    },
  ]);

const CRASHED = { state: 'failed', code: 'step_crashed' };

test.each([
  [
    'a TypeError with a code',
    () => withValueThatThrows(Object.assign(new TypeError(), { code: 'ERR_INVALID_ARG_TYPE' })),
  ],
  [
    'a RangeError with a code',
    () => withValueThatThrows(Object.assign(new RangeError(), { code: 'ERR_OUT_OF_RANGE' })),
  ],
  ['a missing file', () => withValueThatThrows(Object.assign(new Error(), { code: 'ENOENT' }))],
  ['a bug that mentions a timeout', () => withValueThatThrows(new TypeError('timeout is not a function'))],
  ['too few parameters', () => world.db.query('select $1::text, $2::text', ['one'])],
  ['a statement timeout', () => failWith('57014')],
  ['a transaction timeout', () => failWith('25P04')],
  ['a statement that runs out of memory', () => failWith('53200')],
  ['a statement over the limit on temporary files', () => failWith('53400')],
])('a step with %s is counted, and ends as failed', async (_, fault) => {
  const { other, tries, turn } = await turnsWith(fault);
  await world.pass(MINUTE);
  expect(await turn()).toMatchObject(CRASHED);
  expect(tries.count).toBe(6);
  expect(await world.api.bubbles(other.conversationId)).toEqual(['re: a']);
});

test.each([
  ['a shutdown', '57P01'],
  ['a lost connection', '08006'],
  ['a full disk', '53100'],
  ['a standby', '25006'],
  ['a failing disk', '58030'],
  ['a lock that another holds', '55P03'],
  ['deadlocks', '40P01'],
])('a step that meets %s for ten minutes loses nothing', async (_, state) => {
  const until = world.clock.now() + 10 * MINUTE;
  const { faulty, tries } = await turnsWith(async () => world.clock.now() < until && failWith(state));
  await world.pass(11 * MINUTE);
  expect(tries.count).toBeGreaterThan(12);
  expect(await world.api.bubbles(faulty.conversationId)).toEqual(['re: a']);
});

test('a step that alone meets an outage every time ends as failed after an hour, and the log has the cause', async () => {
  const { turn } = await turnsWith(() => failWith('57P01'));
  await world.pass(HOUR - MINUTE);
  expect((await turn()).state).not.toBe('failed');
  await world.pass(3 * MINUTE);
  expect(await turn()).toMatchObject(CRASHED);
  expect(world.logged).toContainEqual(
    expect.objectContaining({ msg: 'A step crashed', err: expect.objectContaining({ code: '57P01' }) }),
  );
});

test('a step that meets an outage before and after days without a database loses nothing', async () => {
  const { faulty, tries } = await turnsWith(async () => tries.count <= 2 && failWith('57P01'));
  await world.step('recall', 'recall');
  await world.together('draft');
  world.clock.set(world.clock.now() + 8 * DAY);
  await world.pass(MINUTE);
  expect(await world.api.bubbles(faulty.conversationId)).toEqual(['re: a']);
});
