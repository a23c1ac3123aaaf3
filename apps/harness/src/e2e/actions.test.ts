import { KithClient } from '@kith/client';
import { until } from '@kith/client/waiting';
import { say, situationIn, use } from '@kith/fixtures/acting';
import { Installation } from '@kith/fixtures/installation';
import { NEVER, Raw } from '@kith/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';

let installation;
beforeAll(async () => {
  installation = await Installation.launch();
});
afterAll(() => installation.remove());

test('a call survives a kill while it waits and a kill while it runs, under one key', async () => {
  const { api, model, receiver } = installation;
  const personaId = await api.persona();
  const settings = { description: 'Refunds.', url: receiver.url, approval: 'operator', timeoutSeconds: 60 };
  receiver.secret = (await api.put(`/v1/personas/${personaId}/actions/refund`, settings)).secret;
  model.scripts.reply = (call) => {
    const outcome = situationIn(call).yourActions?.[0].outcome;
    return outcome ? say(outcome.includes('succeeded') ? 'refunded' : 'asked') : use('refund');
  };
  const { conversationId } = await api.say(personaId, 'my money back');
  const kith = new KithClient({ url: api.url, apiKey: api.key });
  const said = (count) =>
    until(kith, { conversationId }, async () =>
      (await api.bubbles(conversationId)).length === count ? true : undefined,
    );
  const restart = () => installation.end('SIGKILL').then(() => installation.start());
  await said(1);
  await restart();

  const [{ id }] = await api.all('/v1/action-calls?status=waiting');
  receiver.respond = () => NEVER;
  await api.post(`/v1/action-calls/${id}/decision`, { approve: true });
  await receiver.requests.find(Boolean);
  receiver.respond = () => new Raw(200, 'ok');
  await restart();
  await said(2);

  expect(await api.bubbles(conversationId)).toEqual(['asked', 'refunded']);
  expect(receiver.requests.items.map(({ headers }) => headers['idempotency-key'])).toEqual([id, id]);
  expect(await api.all('/v1/action-calls')).toMatchObject([{ id, status: 'succeeded' }]);
});
