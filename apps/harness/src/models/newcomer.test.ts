// From an empty folder to a model's reply, with `kith setup` and a real Ollama.
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Api } from '@kith/fixtures/api';
import { kith, ready } from '@kith/fixtures/kith';
import { freePort, Receiver, temporaryFolder } from '@kith/testkit';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { withBrowser, write } from '../browser/visit.ts';
import { MODEL, startOllama } from './servers.ts';
import { TEXTS } from './texts.ts';

const PATIENCE_MS = 900_000;
const folder = temporaryFolder('first-model');
const config = join(folder, 'kith.config.yaml');
const visit = withBrowser();
let ollama;
beforeAll(async () => {
  ollama = await startOllama();
});
afterAll(async () => {
  await ollama?.stop();
  rmSync(folder, { recursive: true });
});

const setup = (...flags) => kith(['setup', '--server', ollama.origin, ...flags], folder);

test('setup downloads nothing unasked, and names a download that fails', async () => {
  const elsewhere = `127.0.0.1:${await freePort()}/library/absent`;
  const [unasked, failing] = [setup('--model', elsewhere), setup('--model', elsewhere, '--pull')];
  expect([await unasked.exited, unasked.output]).toEqual([1, expect.stringContaining('--pull')]);
  expect([await failing.exited, failing.output]).toEqual([1, expect.stringContaining('connection refused')]);
  expect(readdirSync(folder)).toEqual([]);
});

test('setup finds the model, proves it and writes its settings', async () => {
  // These keep a tiny model from rambling for minutes.
  const brief = '{ temperature: 0, maxTokens: 150 }';
  const purposes = ['conversation', 'initialization', 'schedule', 'memoryExtraction'];
  writeFileSync(config, `sampling:\n${purposes.map((purpose) => `  ${purpose}: ${brief}\n`).join('')}`);
  const child = setup();
  expect([await child.exited, child.output]).toEqual([0, expect.stringMatching(/^Mina: \S/m)]);
  expect(readFileSync(join(folder, '.env'), 'utf8')).toBe(`KITH_MODEL=ollama/${MODEL}\n`);
  expect(readFileSync(config, 'utf8')).toContain('contextTokens: 4096');
});

test("a start then gives the model's reply, in the console and by signed webhook", async () => {
  const child = kith(['start', '--sample'], folder, { KITH_PORT: '0' });
  const receiver = await Receiver.start();
  onTestFinished(() => Promise.all([child.end('SIGTERM'), receiver.server.stop()]));
  const url = await ready(child);
  const link = (await child.line(/Console /)).trim().split(/\s+/)[1];
  const api = new Api(url, link.split('key=')[1]);
  await api.subscribe(receiver);
  await api.patch('/v1/personas/mina', { pace: 'instant', models: { schedule: 'off' } });
  await api.put('/v1/personas/mina/availability', { mode: 'online' });

  const page = await visit(link);
  const isBubble = ({ type, data }) => type === 'message.sent' && !data.kind && data.turnId !== null;
  const ends = (events) => events.filter(({ type }) => type === 'turn.completed' || type === 'turn.failed').length;
  for (const [index, text] of TEXTS.entries()) {
    await write(page, text);
    await receiver.events.until((events) => ends(events) > index, PATIENCE_MS);
    if (receiver.events.items.some(isBubble)) break;
  }
  const { data } = receiver.events.items.find(isBubble);
  expect(data.aiGenerated).toBe(true);
  await page.getByText(data.text).last().waitFor();
  const { trace } = await api.get(`/v1/turns/${data.turnId}`);
  expect(trace.find(({ name }) => name === 'turn.drafted').data.model).toBe(`ollama/${MODEL}`);
});

test('the doctor sends the real schemas, and sees that Ollama has less context than the settings say', async () => {
  writeFileSync(config, readFileSync(config, 'utf8').replace('contextTokens: 4096', 'contextTokens: 32768'));
  appendFileSync(config, 'modelTimeoutSeconds: 600\n');
  const child = kith(['doctor', '--json'], folder);
  expect(await child.exited).toBe(1);
  const findings = JSON.parse(/^\[$.*^\]$/ms.exec(child.output)[0]);
  expect(findings.find(({ schemas }) => schemas).schemas.map(({ ok }) => ok)).toEqual(Array(12).fill(true));
  expect(findings.find(({ name }) => name.startsWith('context'))).toMatchObject({
    ok: false,
    detail: expect.stringContaining('Set providers.ollama.contextTokens to 4096'),
  });
});
