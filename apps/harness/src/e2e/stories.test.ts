import { KithClient } from '@kith/client';
import { Installation } from '@kith/fixtures/installation';
import { NEVER, Raw } from '@kith/testkit';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';

let installation: Installation;
beforeAll(async () => {
  installation = await Installation.launch();
});
afterAll(() => installation?.remove());

const STORY = `
beats:
  - { id: open, text: The gate is shut. }
  - { id: muse, after: open, instruction: Wonder about the gate. }
  - { id: bell, after: open, wait: 6s, text: A bell rings. }
  - { id: chosen, after: [muse, bell], until: { state: path, isNot: none } }
  - { id: sneak, after: chosen, when: { state: path, is: sneak }, text: We sneak in. }
  - { id: pay, otherwise: sneak, action: toll, arguments: { coins: 3 } }
  - { id: pass, after: pay, when: { result: pay.open, is: true }, set: { path: through } }
  - { id: back, otherwise: pass, text: We turn back. }
  - { id: last, afterAny: [sneak, pass, back], text: The end. }
`;

/** Kills every process, and empties Redis where there is one. */
async function crash(): Promise<void> {
  await installation.end('SIGKILL');
  await installation.redis?.command('flushall');
  await installation.start();
}

test('a branching story with an approval runs to its end through kills and an emptied Redis, each beat once', async () => {
  const { api, model, receiver } = installation;
  const kith = new KithClient({ url: api.url, apiKey: api.key });
  const path = { enum: ['none', 'sneak', 'pay', 'through'], default: 'none' };
  const personaId = await api.persona({ state: { type: 'object', properties: { path } } });
  const parameters = { type: 'object', properties: { coins: { type: 'integer' } } };
  const toll = { description: 'Pays.', url: receiver.url, parameters, approval: 'operator', timeoutSeconds: 60 };
  receiver.secret = (await api.put(`/v1/personas/${personaId}/actions/toll`, toll)).secret;
  await kith.request('put', '/v1/stories/{id}', { id: 'gate', body: Buffer.from(STORY) });
  const { id: conversationId } = await api.post('/v1/conversations', { personaId, userId: 'ana' });

  model.scripts.reply = () => NEVER;
  const { id: runId } = await api.post('/v1/stories/gate/runs', { conversationId });
  const read = () => api.get(`/v1/stories/gate/runs/${runId}`);
  const beatOf = async (id) => (await read()).beats.find((beat) => beat.id === id);
  const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 200 });
  const waiting = (id, reason) => eventually(async () => expect((await beatOf(id)).waitingFor?.reason).toBe(reason));

  // One branch is in a model call, and the other in its wait.
  await model.calls.find(({ name }) => name === 'reply');
  model.scripts.reply = () => ({ messages: ['Who shut it?'] });
  await crash();

  await waiting('chosen', 'condition');
  await api.patch(`/v1/conversations/${conversationId}`, { state: { path: 'pay' } });
  await waiting('pay', 'approval');
  await crash();

  const { callId } = await beatOf('pay');
  expect(receiver.requests.items).toEqual([]);
  receiver.respond = () => NEVER;
  await api.post(`/v1/action-calls/${callId}/decision`, { approve: true });
  await receiver.requests.find(Boolean);
  receiver.respond = () => new Raw(200, '{"open": true}');
  await crash();
  await eventually(async () => expect((await read()).status).not.toBe('running'));

  const run = await read();
  expect(run).toMatchObject({ status: 'completed', failure: null });
  expect(run.beats.filter(({ status }) => status !== 'done').map(({ id }) => id)).toEqual(['sneak', 'back']);
  const bell = await beatOf('bell');
  expect(Date.parse(bell.startedAt) - Date.parse(bell.reachedAt)).toBeGreaterThanOrEqual(6000);
  const [first, one, other, ...rest] = await api.bubbles(conversationId);
  expect([first, [one, other].sort(), rest]).toEqual([
    'The gate is shut.',
    ['A bell rings.', 'Who shut it?'],
    ['The end.'],
  ]);
  const { data: events } = await api.get(`/v1/events?conversationId=${conversationId}&limit=1000`);
  const told = events.filter(({ type }) => type.startsWith('story.')).map(({ type, data }) => data.beatId ?? type);
  expect(told.sort()).toEqual(['bell', 'chosen', 'last', 'muse', 'open', 'pass', 'pay', 'story.completed']);
  expect(receiver.requests.items.map(({ headers }) => headers['idempotency-key'])).toEqual([callId, callId]);
  expect(await api.all('/v1/action-calls')).toMatchObject([{ id: callId, status: 'succeeded' }]);
});
