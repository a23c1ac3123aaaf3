import { rowsWith } from '@kith/fixtures/dump';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

test("while tracing is off, a caller's trace is neither stored nor handed on", async () => {
  const { api, db, receiver } = world;
  await api.subscribe(receiver, { events: ['message.sent'] });
  const message = { personaId: await api.persona(), userId: 'ana', text: 'hi' };
  const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
  await api.raw('POST', '/v1/messages', message, { traceparent });
  expect(await rowsWith(db, traceparent.slice(3, 35), 'traceContext')).toEqual([]);
  await world.pass();
  expect(await rowsWith(db, traceparent.slice(3, 35), 'traceContext')).toEqual([]);
  expect(receiver.requests.items.map(({ headers }) => headers.traceparent)).toEqual([undefined]);
});
