import { rmSync } from 'node:fs';
import { Api } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { freePort, makeCertificates, ThrowawayPostgres, ThrowawayRedis, temporaryFolder } from '@kith/testkit';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { examine, expectRefusal, expectReplies, launchOne, outcomeOf, startAndStop } from './commands.ts';

let postgres: ThrowawayPostgres;
beforeAll(async () => {
  postgres = await ThrowawayPostgres.start();
});
afterAll(() => postgres?.remove());

async function startRedis(...settings: string[]): Promise<ThrowawayRedis> {
  const redis = await ThrowawayRedis.start(settings);
  onTestFinished(() => redis.down());
  return redis;
}

async function startCluster(size: number): Promise<ThrowawayRedis[]> {
  const nodes = await ThrowawayRedis.startCluster(size);
  for (const node of nodes) onTestFinished(() => node.down());
  return nodes;
}

const watch = (name: string, { port }: ThrowawayRedis) => `sentinel monitor ${name} 127.0.0.1 ${port} 1`;
const using = (url: string) => ({ DATABASE_URL: postgres.url, REDIS_URL: url });

test('a cluster carries turns, from a node that holds none of the keys', async () => {
  const nodes = await startCluster(3);
  const held = await Promise.allSettled(nodes.map((node) => node.command('get', '{kith}')));
  const { url } = nodes[held.findIndex(({ status }) => status === 'rejected')];
  const kith = await launchOne({ REDIS_URL: url });
  await expectReplies(kith);
  expect(kith.output).not.toMatch(/CROSSSLOT|MOVED/);
  expect(await examine(using(url))).toMatch(/Redis .*cluster mode/);
  expect(await kith.end('SIGTERM')).toEqual([0]);
});

test('a process that starts before its Redis finds out later that it is a cluster of one node', async () => {
  const redis = await startRedis('cluster-enabled yes', `cluster-port ${await freePort()}`);
  await redis.down();
  const kith = await launchOne({ REDIS_URL: redis.url });
  const { id } = await kith.api.say(await kith.api.persona(), 'hi');
  await redis.up();
  await redis.command('cluster', 'addslotsrange', '0', '16383');
  await kith.receiver.settled(id);
});

test('Sentinel carries turns before and after a failover, though the first one named is down', async () => {
  const secured = ['requirepass secret', 'masterauth secret', 'repl-diskless-sync-delay 0'];
  const primary = await startRedis(...secured);
  const replica = await startRedis(...secured, `replicaof 127.0.0.1 ${primary.port}`);
  await replica.child.line(/Finished with success/);
  const sentinel = await startRedis(watch('main', primary), 'sentinel auth-pass main secret');
  const url = `redis://:secret@127.0.0.1:${await freePort()}/2?node=127.0.0.1:${sentinel.port}`;
  const kith = await launchOne({ REDIS_URL: url });
  await expectReplies(kith);
  expect(await examine(using(url))).toMatch(/Redis .*through Sentinel/);

  await expect.poll(() => sentinel.command('sentinel', 'failover', 'main'), { timeout: 60_000 }).toBe('OK');
  await sentinel.child.line(/\+switch-master/);
  await primary.down();
  await expectReplies(kith);
});

test('a Sentinel with several primaries and a password of its own needs both in the URL', async () => {
  const [one, two] = [await startRedis(), await startRedis()];
  const { url } = await startRedis(watch('one', one), watch('two', two), 'requirepass secret');
  await expectRefusal(using(url), /NOAUTH.*sentinelPassword/);
  await expectRefusal(using(`${url}?sentinelPassword=secret`), /Sentinel that watches: (one, two|two, one).*\?name=/);
  expect(await examine(using(`${url}?sentinelPassword=secret&name=two`))).toMatch(/through Sentinel/);
});

test.each([
  ['a replica', async () => (await startRedis(`replicaof 127.0.0.1 ${await freePort()}`)).url, /read-only replica/],
  ['a missing password', async () => (await startRedis('requirepass secret')).url, /password in REDIS_URL/],
  [
    'a user without scripts',
    async () => (await startRedis('user default on nopass ~* +@all -@scripting')).url,
    /scripts/,
  ],
  ["a user without Kith's keys", async () => (await startRedis('user default on nopass ~app:* +@all')).url, /kith:\*/],
  ['a database that is not there', async () => `${(await startRedis()).url}/99`, /no database of the number/],
  ['a database number in a cluster', async () => `${(await startCluster(1))[0].url}/1`, /only database 0/],
])('%s is refused by name', async (_, urlOf, words) => {
  await expectRefusal(using(await urlOf()), words);
});

test('a certificate from a private authority is refused with the fix, which works', async () => {
  const folder = temporaryFolder('tls');
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { authority, certificate, key } = makeCertificates(folder);
  const port = await freePort();
  await startRedis(`tls-port ${port}`, `tls-cert-file ${certificate}`, `tls-key-file ${key}`, 'tls-auth-clients no');
  const env = using(`rediss://localhost:${port}`);
  await expectRefusal(env, /NODE_EXTRA_CA_CERTS/);
  expect((await outcomeOf('doctor', { ...env, NODE_EXTRA_CA_CERTS: authority })).code).toBe(0);
});

test('an eviction policy is logged at the start, and fails the doctor', async () => {
  const { url } = await startRedis('maxmemory-policy allkeys-lru');
  expect(await startAndStop(using(url))).toEqual([expect.stringMatching(/allkeys-lru.*noeviction/)]);
  await expect(examine(using(url))).rejects.toThrow(/allkeys-lru.*noeviction/);
});

test('a Redis that stops taking writes is named by /readyz, and what was accepted meanwhile is answered', async () => {
  const kith = await Installation.launch({ mode: 'fleet', roles: ['gateway', 'start'] });
  onTestFinished(() => kith.remove());
  const { api, redis, receiver } = kith;
  await api.subscribe(receiver);
  const personaId = await api.persona();
  const worker = () => new Api(kith.member('start').url, null).raw('GET', '/readyz');
  const soon = { timeout: 90_000, interval: 250 };

  await redis.command('config', 'set', 'maxmemory', '1');
  await expect
    .poll(worker, soon)
    .toMatchObject({ status: 503, body: { detail: expect.stringMatching(/out of memory/) } });
  await redis.command('replicaof', '127.0.0.1', String(await freePort()));
  await redis.command('config', 'set', 'maxmemory', '0');
  await expect.poll(worker, soon).toMatchObject({ status: 503, body: { detail: expect.stringMatching(/replica/) } });
  await expect.poll(async () => (await api.get('/readyz')).queue, soon).toMatch(/replica/);

  const { id } = await api.say(personaId, 'hi');
  await redis.command('replicaof', 'no', 'one');
  await receiver.settled(id);
  await expect.poll(worker, soon).toMatchObject({ status: 200 });
});
