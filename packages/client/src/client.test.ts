import { Readable } from 'node:stream';
import { LocalServer, Raw } from '@kith/testkit';
import { Webhook } from 'standardwebhooks';
import { expect, onTestFinished, test } from 'vitest';
import { KithClient, verifyWebhook, WebhookVerificationError } from './index.ts';

/** Stands where a proxy would, for the faults that a healthy gateway never shows. */
async function serve(answer) {
  const arrivals = [];
  const server = await new LocalServer((arrival, response) =>
    answer(arrivals.push(arrival), arrival, response),
  ).start();
  onTestFinished(() => server.stop());
  return { url: server.origin, arrivals };
}

test('a message is retried under one client id, and an unsafe request only after a 429', async () => {
  const faults = [(response) => void response.destroy(), () => new Raw(503, 'down'), () => new Raw(202, { id: 'm' })];
  const { url, arrivals } = await serve(
    (count, _, response) =>
      faults[count - 1]?.(response) ?? (count > 3 ? new Raw(count === 4 ? 429 : 502, '') : undefined),
  );
  const kith = new KithClient({ url, apiKey: 'k' });
  expect(await kith.sendMessage({ personaId: 'p', userId: 'u', text: 'hi' })).toEqual({ id: 'm' });
  expect([...new Set(arrivals.map(({ body }) => JSON.parse(body).clientId))]).toEqual([
    expect.stringMatching(/^\w{32}$/),
  ]);
  await expect(kith.request('post', '/v1/keys', { body: { role: 'read' } })).rejects.toMatchObject({ status: 502 });
  expect(arrivals).toHaveLength(5);
});

test('a conditional request is repeated only after a 429, since a second try would conflict with the first', async () => {
  const { url, arrivals } = await serve((count, _, response) =>
    count === 1 ? new Raw(429, '') : void response.destroy(),
  );
  const kith = new KithClient({ url, apiKey: 'k' });
  const lost = { code: 'unreachable' };
  await expect(kith.request('patch', '/v1/personas/{id}', { id: 'p', body: {}, ifMatch: 3 })).rejects.toMatchObject(
    lost,
  );
  const action = { id: 'p', name: 'book', query: { replace: 'false' }, body: {} };
  await expect(kith.request('put', '/v1/personas/{id}/actions/{name}', action)).rejects.toMatchObject(lost);
  expect(arrivals.map(({ headers }) => headers['if-match'])).toEqual(['"3"', '"3"', undefined]);
});

test.each(['messages', 'turns', 'memories'])("a post to a room's %s is retried under one client id", async (part) => {
  const { url, arrivals } = await serve((count) => new Raw(count === 1 ? 503 : 202, {}));
  await new KithClient({ url, apiKey: 'k' }).request('post', `/v1/rooms/{id}/${part}`, { id: 'r', body: {} });
  const [first, second] = arrivals.map(({ body }) => JSON.parse(body).clientId);
  expect([first, second]).toEqual([expect.any(String), first]);
});

test('an override is retried under one client id', async () => {
  const { url, arrivals } = await serve((count) => new Raw(count === 1 ? 503 : 201, {}));
  const request = { id: 'p', body: { mode: 'offline' } };
  await new KithClient({ url, apiKey: 'k' }).request('post', '/v1/personas/{id}/availability/overrides', request);
  const [first, second] = arrivals.map(({ body }) => JSON.parse(body).clientId);
  expect([first, second]).toEqual([expect.any(String), first]);
});

test('requests that get a 401 share one new token, and a second 401 is final', async () => {
  let good = 'token1';
  const { url } = await serve((_, { headers }) => new Raw(headers.authorization === `Bearer ${good}` ? 200 : 401, {}));
  let made = 0;
  const kith = new KithClient({ url, apiKey: 'expired', getToken: async () => `token${++made}` });
  await Promise.all([1, 2, 3].map(() => kith.request('get', '/v1/conversations')));
  expect(made).toBe(1);
  good = 'none';
  await expect(kith.request('get', '/v1/conversations')).rejects.toMatchObject({ status: 401 });
  expect(made).toBe(2);
});

test('a silent server times out, and a missing path parameter sends nothing', async () => {
  const { url } = await serve(() => undefined);
  const kith = new KithClient({ url, apiKey: 'k', retries: 0, timeoutMs: 20 });
  await expect(kith.request('get', '/v1/fleet')).rejects.toMatchObject({ status: 0, code: 'timeout' });
  await expect(kith.request('delete', '/v1/personas/{id}', {})).rejects.toThrow('needs `id`');
});

test('the stream resumes after the last whole event, and passes on types that it does not know', async () => {
  const frames = ['id: 8\ndata: {"type":"a"}\n\nid: 9\ndata: {"ty', 'id: 9\ndata: {"type":"b"}\n\n'];
  const { url, arrivals } = await serve((count) => new Raw(200, frames[count - 1], { 'kith-cursor': '7' }));
  const types = [];
  for await (const { type } of new KithClient({ url, apiKey: 'k' }).stream()) if (types.push(type) === 2) break;
  expect(types).toEqual(['a', 'b']);
  expect(arrivals.map(({ path }) => path)).toEqual(['/v1/events/stream', '/v1/events/stream?cursor=8']);
});

test('verifyWebhook gives the event, and refuses a changed, old or parsed one', () => {
  const secret = `whsec_${btoa('0123456789abcdef0123456789abcdef')}`;
  const event = { id: 'evt', type: 'message.sent', data: { text: '안녕' } };
  const body = JSON.stringify(event);
  const signed = (at) => ({
    'Webhook-Id': 'evt',
    'Webhook-Timestamp': String(Math.floor(at / 1000)),
    'Webhook-Signature': `v1,b2xk ${new Webhook(secret).sign('evt', new Date(at), body)}`,
  });
  const headers = signed(Date.now());
  expect(verifyWebhook(body, headers, secret)).toEqual(event);
  expect(verifyWebhook(Buffer.from(body), new Headers(headers), secret)).toEqual(event);
  expect(() => verifyWebhook(`${body} `, headers, secret)).toThrow(WebhookVerificationError);
  expect(() => verifyWebhook(body, signed(Date.now() - 3_600_000), secret)).toThrow(WebhookVerificationError);
  expect(() => verifyWebhook(event, headers, secret)).toThrow('raw body');
});

test('a file is sent again after a 429 unless it is a stream, and a regeneration keeps its client id', async () => {
  const { url, arrivals } = await serve((count) => new Raw([429, 201, 429, 429, 503, 202][count - 1], {}));
  const kith = new KithClient({ url, apiKey: 'k' });
  await kith.uploadFile(new File(['one'], 'a.txt'));
  for (const stream of [new Blob(['two']).stream(), Readable.from([Buffer.from('three')])])
    await expect(kith.uploadFile(stream)).rejects.toMatchObject({ status: 429 });
  await kith.request('post', '/v1/turns/{id}/regenerate', { id: 't' });
  const again = arrivals[4].body;
  expect(again).toContain('clientId');
  expect(arrivals.map(({ body }) => body)).toEqual(['one', 'one', 'two', 'three', again, again]);
});
