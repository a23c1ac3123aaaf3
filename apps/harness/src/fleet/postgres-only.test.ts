import { Installation } from '@kith/fixtures/installation';
import { expect, onTestFinished, test } from 'vitest';

test('with Postgres and no Redis, separate processes do the main job, also after a restart of Postgres', async () => {
  const kith = await Installation.launch({ mode: 'postgres' });
  onTestFinished(() => kith.remove());
  const { api, receiver, postgres } = kith;
  await api.subscribe(receiver, { events: ['message.read', 'message.sent', 'turn.completed'] });
  const personaId = await api.persona();
  const { id, conversationId } = await api.say(personaId, 'hi');
  await receiver.settled(id);
  expect(receiver.of(conversationId).map(({ type }) => type)).toEqual([
    'message.read',
    'message.sent',
    'turn.completed',
  ]);

  await postgres.down();
  await postgres.up();
  await receiver.settled((await api.say(personaId, 'again')).id);
  expect(await api.bubbles(conversationId)).toEqual(['re: hi', 're: again']);
});
