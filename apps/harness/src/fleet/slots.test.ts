import { setTimeout as sleep } from 'node:timers/promises';
import { Installation } from '@kith/fixtures/installation';
import { NEVER } from '@kith/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';

let kith: Installation;
let personaId;
beforeAll(async () => {
  const roles = ['gateway', 'memory', 'response', 'response', 'response', 'schedule', 'delivery'];
  kith = await Installation.launch({
    roles,
    config: () => ({ providers: { custom: { concurrency: 1 } } }),
    env: { KITH_CONCURRENCY: '4' },
  });
  await kith.api.subscribe(kith.receiver);
  personaId = await kith.api.persona();
});
afterAll(() => kith?.remove());

test('with a limit of one call, three workers never overlap at the provider', async () => {
  const atOnce = [];
  let open = 0;
  kith.model.scripts.reply = async () => {
    atOnce.push(++open);
    await sleep(40);
    open -= 1;
    return { messages: ['ok'] };
  };
  const receipts = await Promise.all(
    Array.from({ length: 30 }, (_, user) => kith.api.say(personaId, 'hi', { userId: `u${user}` })),
  );
  await Promise.all(receipts.map(({ id }) => kith.receiver.settled(id)));
  expect(atOnce).toEqual(Array(30).fill(1));
});

test('the slot of a killed worker comes back', async () => {
  kith.model.reset();
  kith.model.scripts.reply = () => NEVER;
  const { id, conversationId } = await kith.api.say(personaId, 'hi');
  await kith.model.calls.find(({ name }) => name === 'reply');
  await Promise.all(kith.members.filter(({ role }) => role === 'response').map(({ child }) => child.end()));
  kith.model.reset();
  await kith.member('response').start();
  await kith.receiver.settled(id);
  expect(await kith.api.bubbles(conversationId)).toEqual(['re: hi']);
});
