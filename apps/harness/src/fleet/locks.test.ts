import { NewMessage } from '@kith/contracts';
import { acceptMessage } from '@kith/engine';
import { useWorld } from '@kith/fixtures/world';
import { latch } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

/** Holds a lock, as a frozen worker would, until the test lets go. */
async function freeze(statement, values) {
  const [held, thaw] = [latch(), latch()];
  const ended = world.db.transaction(async (tx) => {
    await tx.query('set local idle_in_transaction_session_timeout = 0');
    await tx.query(statement, values);
    held.open();
    await thaw.opened;
  });
  await held.opened;
  return () => Promise.all([thaw.open(), ended]);
}

test.each([
  ['its conversation', 'select from conversations where id = $1 for update'],
  ['its persona', 'select pg_advisory_xact_lock(hashtextextended(persona_key, 0)) from conversations where id = $1'],
  ['a row that it writes later', 'select from steps where subject = $1 for update'],
])('a message that waits for %s holds up no other', async (_, lock) => {
  const { api } = world;
  const [stuck, free] = [await api.persona({ pace: 'brisk' }), await api.persona()];
  const { conversationId } = await api.say(stuck, 'first');
  await api.say(free, 'first');
  world.clock.set(world.clock.now() + 10_000);
  const release = await freeze(lock, [conversationId]);

  const say = (personaId) =>
    acceptMessage(world.engine, NewMessage.parse({ personaId, userId: 'ana', text: 'second' }));
  const [waiting, other] = [say(stuck), say(free)];
  expect(await Promise.race([waiting.then(() => 'stuck'), other.then(() => 'free')])).toBe('free');
  await release();
  await waiting;
  await world.pass(60_000);
  for (const { value } of await Promise.all([waiting, other]))
    expect(await api.bubbles(value.conversationId)).toEqual(['re: first + second']);
});
