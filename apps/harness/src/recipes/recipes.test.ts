// Runs the blocks of docs/recipes.md as a reader would, against Kiths that have the offline model.
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { KithClient } from '@kith/client';
import { TEST_KEY } from '@kith/fixtures/api';
import { Installation } from '@kith/fixtures/installation';
import { cleanEnvironment, ROOT } from '@kith/fixtures/kith';
import { Child } from '@kith/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';

const SECTIONS = readFileSync(join(ROOT, 'docs/recipes.md'), 'utf8').split(/^#+ /m);

const blocksIn = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);

function commandsUnder(heading) {
  const section = SECTIONS.find((text) => text.startsWith(`${heading}\n`));
  return blocksIn(section, 'sh');
}

let staging;
let production;
let folder;

beforeAll(async () => {
  const options = { mode: 'embedded', env: { KITH_MODEL: 'offline', KITH_MODEL_URL: undefined } };
  [staging, production] = await Promise.all([Installation.launch(options), Installation.launch(options)]);
  folder = join(staging.folder, 'reader');
  mkdirSync(join(folder, '.kith'), { recursive: true });
  writeFileSync(join(folder, '.kith/api-key'), TEST_KEY);
  symlinkSync(join(ROOT, 'examples'), join(folder, 'examples'));
  await run(commandsUnder('Recipes')[0]);
});
afterAll(() => Promise.all([staging?.remove(), production?.remove()]));

function start(commands) {
  return new Child('sh', ['-ec', `kith() { node "$CLI" "$@"; }\n${commands}`], {
    cwd: folder,
    env: {
      ...cleanEnvironment(),
      PATH: dirname(process.execPath) + delimiter + process.env.PATH,
      CLI: join(ROOT, 'dist/cli.js'),
      KITH_URL: staging.api.url,
      KITH_API_KEY: TEST_KEY,
      STAGING_URL: staging.api.url,
      STAGING_KEY: TEST_KEY,
      PRODUCTION_URL: production.api.url,
      PRODUCTION_KEY: TEST_KEY,
    },
  });
}

async function run(commands) {
  const shell = start(commands);
  expect(await shell.exited, shell.output).toBe(0);
  return shell.output;
}

/** One user's side of a chat with Sol. */
async function chatOf(userId, { api } = staging) {
  const client = new KithClient({ url: api.url, apiKey: TEST_KEY });
  const { id } = await api.post('/v1/conversations', { personaId: 'sol', userId });
  const turns = () => api.all(`/v1/turns?conversationId=${id}`);

  async function waitFor(matches) {
    for await (const event of client.stream({ conversationId: id, cursor: '0' })) if (matches(event)) return;
  }

  /** All that the user sees, once every turn so far has completed. */
  async function transcript() {
    for (const turn of await turns())
      await waitFor(({ type, data }) => type === 'turn.completed' && data.turnId === turn.id);
    return (await api.all(`/v1/conversations/${id}/messages`)).map(({ author, text }) => `${author}: ${text}`);
  }

  const post = (text) => api.say('sol', text, { userId });
  return { id, turns, waitFor, transcript, post, say: (text) => post(text).then(transcript) };
}

const DISCLOSURE = expect.stringMatching(/^system: .*\bAI\b/);

test('the page shows each script whole', () => {
  const scripts = join(ROOT, 'examples/recipes');
  const files = readdirSync(scripts).map((name) => readFileSync(join(scripts, name), 'utf8'));
  expect(blocksIn(SECTIONS.join(''), 'js').sort()).toEqual(files.sort());
});

test('greet first: a new user is greeted once, even while the persona is away', async () => {
  const [greet] = commandsUnder('Greet first');
  await staging.api.put('/v1/personas/sol/availability', { mode: 'offline' });
  const output = await run(greet);
  const ana = await chatOf('ana');
  const greeted = await ana.transcript();
  await staging.api.delete('/v1/personas/sol/availability');
  expect(greeted).toEqual([
    DISCLOSURE,
    'persona: Hey, you crossed my mind.',
    'persona: About this: “Welcome them, and ask what brings them here.”',
  ]);

  expect(await run(greet)).toBe(output);
  expect(await ana.transcript()).toEqual(greeted);
});

test("a daily check-in: one trigger, due on the user's clock, which passes over a user who has opted out", async () => {
  const [checkIn] = commandsUnder('A daily check-in');
  const { api } = staging;
  const [active, optedOut] = await Promise.all(['cy', 'dee'].map((userId) => chatOf(userId)));
  await active.say('I ran five miles.');
  await optedOut.say('Do not contact me again.');
  await run(checkIn + checkIn);
  const triggers = await api.all('/v1/triggers');
  expect(triggers).toMatchObject([{ cron: '0 18 * * *', timezone: 'user', nextAt: expect.stringContaining('T18:00') }]);

  // The test cannot wait for the evening, so it moves the trigger's time.
  const path = `/v1/triggers/${triggers[0].id}`;
  await api.patch(path, { at: new Date(Date.now() + 2000) });
  await active.waitFor(({ type, data }) => type === 'message.sent' && data.text.includes('how their day is going'));
  const ofOptedOut = async () =>
    (await api.all(`${path}/occurrences`)).find(({ conversationId }) => conversationId === optedOut.id);
  await expect.poll(ofOptedOut, { timeout: 120_000 }).toMatchObject({ outcome: 'skipped', reason: 'opted_out' });
  await api.delete(path);
});

test('hand over to a human: the persona falls silent, the operator answers, and the persona comes back', async () => {
  const [openDesk, askForHuman] = commandsUnder('Hand over to a human');
  const desk = start(openDesk);
  await desk.line(/^Ready/);
  expect(await run(askForHuman)).toContain('A person will take over from here.');
  await desk.line(/^ben needs a human/);

  const ben = await chatOf('ben');
  await ben.post('My order is late.');
  await desk.line(/^ben: "My order is late\."$/);
  await ben.waitFor(({ type, data }) => type === 'turn.deferred' && data.reason === 'paused');
  desk.process.stdin.end('nobody Hello.\nben Hello, this is support.\nben /back\n');
  expect(await desk.exited, desk.output).toBe(0);
  expect(desk.output).toContain('Start the line with a user who needs a human.');

  expect(await ben.transcript()).toEqual([
    'user: Can I talk to a human?',
    DISCLOSURE,
    'persona: A person will take over from here.',
    'user: My order is late.',
    'operator: Hello, this is support.',
    'persona: Oh? Tell me more',
  ]);
});

test("staging to production: the persona moves without its users, and an update keeps production's", async () => {
  const [preview, apply] = commandsUnder('Staging to production');
  await (await chatOf('tester')).say('This is only a test.');
  await staging.api.put('/v1/personas/sol/actions/hand_off', {});
  expect(await run(preview)).toMatch(/create +sol/);
  expect(await production.api.all('/v1/personas')).toEqual([]);

  await run(apply);
  expect(await production.api.all('/v1/conversations')).toEqual([]);
  expect(await production.api.all('/v1/personas/sol/actions')).toEqual([]);
  const fay = await chatOf('fay', production);
  await fay.say('I live in Porto.');

  await staging.api.post('/v1/personas/sol/memories', { text: 'Sol has a greyhound called Dash.' });
  expect(await run(preview + apply)).toMatch(/update +sol +facts/);
  expect((await fay.say('Do you have a greyhound?')).at(-1)).toContain('I have a greyhound called Dash.');
  expect((await fay.say('Where do I live?')).at(-1)).toContain('I live in Porto.');
});
