import { Api } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { latch, NEVER } from '@kith/testkit';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';

let kith: Installation;
let personaId;
let users = 0;
beforeAll(async () => {
  kith = await Installation.launch();
  await kith.api.subscribe(kith.receiver);
  personaId = await kith.api.persona();
});
beforeEach(() => kith.model.reset());
afterAll(() => kith?.remove());

const post = (text = 'hi') => kith.api.say(personaId, text, { userId: `user-${++users}` });

async function expectOneReplyEach(receipts) {
  for (const { id, conversationId } of receipts) {
    await kith.receiver.settled(id);
    expect(await kith.api.bubbles(conversationId)).toEqual(['re: hi']);
  }
  expect(kith.members.every(({ child }) => child.running)).toBe(true);
}

test('with Redis down, messages are accepted, and answered when it comes back empty', async () => {
  await kith.redis.down();
  const receipts = await Promise.all(Array.from({ length: 20 }, () => post()));
  expect((await kith.api.raw('GET', '/readyz')).status).toBe(200);
  await kith.redis.up();
  await expectOneReplyEach(receipts);
});

test('with Redis frozen, messages are accepted, and answered when it thaws', async () => {
  kith.redis.child.signal('SIGSTOP');
  const receipts = await Promise.all(Array.from({ length: 20 }, () => post()));
  kith.redis.child.signal('SIGCONT');
  await expectOneReplyEach(receipts);
});

test('a process can start while Redis is down', async () => {
  await kith.redis.down();
  await kith.end('SIGTERM');
  await kith.start();
  const receipt = await post();
  await kith.redis.up();
  await expectOneReplyEach([receipt]);
});

test('Redis emptied during a model call runs the job twice, and the reply goes out once', async () => {
  const call = latch();
  const usual = kith.model.scripts.reply;
  kith.model.scripts.reply = (request) => call.opened.then(() => usual(request));
  const receipt = await post();
  await kith.model.calls.find(({ name }) => name === 'reply');
  await kith.redis.command('flushall');
  await kith.model.calls.until(() => kith.model.named('reply').length === 2);
  call.open();
  await expectOneReplyEach([receipt]);
});

test('with Postgres down, the answer is 503 with Retry-After, and no process needs a restart', async () => {
  const call = latch();
  const usual = kith.model.scripts.reply;
  kith.model.scripts.reply = (request) => call.opened.then(() => usual(request));
  const before = await post();
  await kith.model.calls.find(({ name }) => name === 'reply');
  await kith.postgres.down();
  call.open();

  const refused = await kith.api.raw('POST', '/v1/messages', { personaId, userId: 'x', text: 'hi' });
  expect([refused.status, refused.body.code, refused.headers.get('retry-after')]).toEqual([503, 'unavailable', '2']);
  for (const { url } of kith.members) {
    const open = new Api(url, null);
    expect([(await open.raw('GET', '/healthz')).status, (await open.raw('GET', '/readyz')).status]).toEqual([200, 503]);
  }
  await kith.postgres.up();
  await expectOneReplyEach([before, await post()]);
});

test('a worker killed in a model call is replaced by the next', async () => {
  kith.model.scripts.reply = () => NEVER;
  const receipt = await post();
  await kith.model.calls.find(({ name }) => name === 'reply');
  await kith.member('response').child.end();
  kith.model.reset();
  await kith.member('response').start();
  await expectOneReplyEach([receipt]);
});
