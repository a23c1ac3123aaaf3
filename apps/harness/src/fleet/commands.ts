import { tmpdir } from 'node:os';
import { SILENT } from '@kith/contracts';
import { MIGRATION_TOOLS } from '@kith/engine';
import { TEST_KEY } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { type Environment, kith } from '@kith/fixtures/kith';
import { checkDatabase, checkQueue, loadSettings, openRuntime } from '@kith/runtime';
import { expect, onTestFinished } from 'vitest';

/** Runs a command to its end. One that starts serving is ended there, and gives the code 'ready'. */
export async function outcomeOf(command: string, env: Environment): Promise<{ code: number | string; output: string }> {
  const child = kith([command], tmpdir(), { KITH_API_KEY: TEST_KEY, KITH_PORT: '0', ...env });
  const code = await child.line(/"msg":"Ready"/).then(
    () => child.end().then(() => 'ready'),
    () => child.exited,
  );
  return { code, output: child.output };
}

/** What the doctor says of the database and the queue. */
export async function examine(env: Environment): Promise<string> {
  const { config } = loadSettings({}, env, tmpdir());
  return `${await checkDatabase(config)}; ${await checkQueue(config)}`;
}

/** Connects and migrates as a starting process does, and disconnects. Gives the warnings that it logged. */
export async function startAndStop(env: Environment, warnings: string[] = []): Promise<string[]> {
  const log = { ...SILENT, warn: (_: object, message: string) => void warnings.push(message) };
  await (await openRuntime(loadSettings({}, env, tmpdir()), log, MIGRATION_TOOLS)).close();
  return warnings;
}

/** Both a start and the doctor fail with these words, and the start does not wait first. Gives its message. */
export async function expectRefusal(env: Environment, words: RegExp): Promise<string> {
  const warnings: string[] = [];
  const refusals = [
    await startAndStop(env, warnings).catch((error) => error),
    await examine(env).catch((error) => error),
  ];
  for (const refusal of refusals)
    expect({ name: refusal.name, message: refusal.message }).toEqual({
      name: 'KithError',
      message: expect.stringMatching(words),
    });
  expect(warnings).toEqual([]);
  return refusals[0].message;
}

/** One process with every service, on a Postgres of its own unless `env` names another. It ends with the test. */
export async function launchOne(env: Environment): Promise<Installation> {
  const mode = env.DATABASE_URL ? 'embedded' : 'postgres';
  const one = await Installation.launch({ mode, roles: ['start'], env: { KITH_WEBHOOK_ALLOW: '127.0.0.0/8', ...env } });
  onTestFinished(() => one.remove());
  await one.api.subscribe(one.receiver);
  return one;
}

/** A new persona answers a few users. Its pace makes timed jobs too. */
export async function expectReplies({ api, receiver }: Installation): Promise<void> {
  const personaId = await api.persona({ pace: 'brisk' });
  const receipts = await Promise.all(['a', 'b', 'c'].map((userId) => api.say(personaId, 'hi', { userId })));
  for (const { id, conversationId } of receipts) {
    await receiver.settled(id);
    expect(await api.bubbles(conversationId)).toEqual(['re: hi']);
  }
}
