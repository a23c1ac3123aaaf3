import { readFileSync, rmSync } from 'node:fs';
import { makeCertificates, ThrowawayPostgres, ThrowawayRedis, temporaryFolder } from '@kith/testkit';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { expectRefusal, expectReplies, launchOne, outcomeOf, startAndStop } from './commands.ts';

let postgres: ThrowawayPostgres;
let authority: string;
const folder = temporaryFolder('tls');

beforeAll(async () => {
  const made = makeCertificates(folder);
  authority = made.authority;
  postgres = await ThrowawayPostgres.start();
  postgres.write('server.crt', readFileSync(made.certificate, 'utf8'));
  postgres.write('server.key', readFileSync(made.key, 'utf8'));
  const rules = ['hostnossl all strict all reject', 'host all guarded all scram-sha-256', 'host all all all trust'];
  postgres.write('pg_hba.conf', rules.join('\n'));
  await postgres.query("create role strict login; create role guarded login password 'secret'");
  await postgres.query('alter system set ssl = on');
  await postgres.down();
  await postgres.up();
});
afterAll(async () => {
  await postgres?.remove();
  rmSync(folder, { recursive: true });
});

const urlOf = (login: string, rest: string, host = 'localhost') =>
  `postgres://${login}@${host}:${postgres.port}/${rest}`;

let databases = 0;

/** A new database, and a new role that may only connect to it. */
async function newDatabase() {
  const name = `app${++databases}`;
  await postgres.query(`create database ${name}`);
  await postgres.query(`create role ${name} login`);
  const asOwner = (text: string) => postgres.query(text, [], name);
  return { name, asOwner, env: { DATABASE_URL: urlOf(name, name) }, ownerEnv: { DATABASE_URL: urlOf('kith', name) } };
}

const grantsIn = (output: string): string => /GRANT .*;/.exec(output)[0];

test.each([
  ['a private authority', () => urlOf('kith', 'postgres?sslmode=require'), /authority .* sslrootcert=/],
  [
    "a certificate for another host's name",
    () => urlOf('kith', `postgres?sslmode=verify-full&sslrootcert=${authority}`, '127.0.0.1'),
    /certificate is for another host/,
  ],
  [
    "a missing authority's file",
    () => urlOf('kith', `postgres?sslrootcert=${folder}/none.pem`),
    /none\.pem.*PEM files/,
  ],
  ['no encryption where it is required', () => urlOf('strict', 'postgres'), /add sslmode=verify-full/],
  ['a wrong password', () => urlOf('guarded:wrong', 'postgres'), /Check the user and password/],
  ['no password', () => urlOf('guarded', 'postgres'), /Check the user and password/],
  ['an unknown role', () => urlOf('nobody', 'postgres'), /"nobody" does not exist.*Name a role/],
  ['an unknown database', () => urlOf('kith', 'nowhere'), /"nowhere" does not exist.*CREATE DATABASE/],
])('%s is refused at once, with the cause and the fix', async (_, url, words) => {
  await expectRefusal({ DATABASE_URL: url() }, words);
});

test.each([
  () => urlOf('kith', `postgres?sslmode=require&sslrootcert=${authority}`),
  () => urlOf('kith', 'postgres?sslmode=no-verify'),
  () => urlOf('kith', `postgres?uselibpqcompat=true&sslmode=verify-ca&sslrootcert=${authority}`, '127.0.0.1'),
])('the fix %# for a certificate works', async (url) => {
  expect(await startAndStop({ DATABASE_URL: url() })).toEqual([]);
});

test('a role without CREATE is told each GRANT, and carries turns once they are run', async () => {
  const { env, asOwner } = await newDatabase();
  const start = await outcomeOf('start', env);
  expect(start).toEqual({ code: 1, output: expect.stringMatching(/^kith: .* may not create tables.*;$/) });
  await asOwner(grantsIn(start.output));
  const output = await expectRefusal(env, /may not create the queue's schema/);
  expect(await asOwner("select from pg_tables where schemaname = 'public'")).toEqual([]);
  await asOwner(grantsIn(output));
  await expectReplies(await launchOne(env));
});

test("a role without permission on another's tables is told the GRANT, and then needs no CREATE", async () => {
  const { env, ownerEnv, asOwner } = await newDatabase();
  await startAndStop(ownerEnv);
  await asOwner(grantsIn(await expectRefusal(env, /no permission on Kith's tables/)));
  await expectReplies(await launchOne(env));

  await asOwner('update kith_migration_parts set done = false');
  await expectRefusal(env, /belong to the role kith\. Run `kith migrate` as that role/);
});

test('a role that may use no schema is told the GRANT', async () => {
  const { env, asOwner } = await newDatabase();
  const redis = await ThrowawayRedis.start();
  onTestFinished(() => redis.down());
  await asOwner('revoke usage on schema public from public');
  await asOwner(grantsIn(await expectRefusal(env, /may use no schema/)));
  expect(await startAndStop({ ...env, REDIS_URL: redis.url })).toEqual([]);
});

test('a database that turns read-only is named by the API, /readyz and the next start', async () => {
  const { name, ownerEnv } = await newDatabase();
  const { api } = await launchOne(ownerEnv);
  const personaId = await api.persona();
  await postgres.query(`alter database ${name} set default_transaction_read_only = on`);
  await postgres.cutConnections();
  const refused = { status: 503, body: { detail: expect.stringContaining('read-only') } };
  const soon = { timeout: 60_000 };
  await expect.poll(() => api.raw('GET', '/readyz'), soon).toMatchObject(refused);
  await expect
    .poll(() => api.raw('POST', '/v1/messages', { personaId, userId: 'a', text: 'hi' }), soon)
    .toMatchObject(refused);
  await expectRefusal(ownerEnv, /read-only\. Turn off default_transaction_read_only/);
});

test('a standby, and a server without TLS, are refused by name', async () => {
  const standby = await ThrowawayPostgres.start();
  onTestFinished(() => standby.remove());
  await expectRefusal({ DATABASE_URL: `${standby.url}?sslmode=verify-full` }, /does not support SSL.*take sslmode out/);
  await standby.child.end('SIGINT');
  standby.write('standby.signal', '');
  await standby.up();
  await expectRefusal({ DATABASE_URL: standby.url }, /read-only standby\. Point the URL at the primary/);
});
