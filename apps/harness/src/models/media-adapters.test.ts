import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { kith } from '@kith/fixtures/kith';
import { providerAdapter } from '@kith/models';
import { temporaryFolder } from '@kith/testkit';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startLlamaSeer, startPiper, startWhisper } from './media-servers.ts';
import { FORMATS, signSaying, silence, spoken } from './recordings.ts';
import { MODEL, type RealServer, SERVERS } from './servers.ts';

let whisper: RealServer;
beforeAll(async () => {
  whisper = await startWhisper();
});
afterAll(() => whisper?.stop());

const adapterAt = (baseUrl: string, model = MODEL) => providerAdapter({ model, baseUrl, timeoutSeconds: 600 });
const hear = (audio) => adapterAt(`${whisper.origin}/v1`, 'whisper-tiny').transcribe({ audio });
const look = async ({ origin }: RealServer) =>
  adapterAt(`${origin}/v1`).describePicture({
    messages: [{ role: 'user', content: 'Which word is written here?' }],
    picture: signSaying('BAKERY'),
    maxTokens: 64,
    temperature: 0,
  });

test.each(Object.keys(FORMATS))('Whisper hears a voice note as %s records it', async (format) => {
  const { text, usage } = await hear(spoken('My sister is getting married in September.', format));
  expect(text).toMatch(/married in September/i);
  expect(usage.seconds).toBeGreaterThan(2);
});

test('Whisper hears no words in silence, and a broken recording is no outage', async () => {
  expect((await hear(silence())).text).toBe('');
  const { bytes, mediaType } = silence();
  await expect(hear({ bytes: bytes.subarray(0, 40), mediaType })).rejects.toMatchObject({
    code: 'model_bad_request',
    message: expect.stringContaining('could not open the file'),
  });
});

test.each(SERVERS)('a model that reads only text describes no picture on $name', async ({ start }) => {
  const server = await start();
  onTestFinished(server.stop);
  await expect(look(server)).rejects.toMatchObject({
    code: 'model_bad_request',
    message: expect.stringContaining('cannot see pictures'),
  });
});

test("all three pass the doctor's samples", async () => {
  const piper = await startPiper();
  onTestFinished(piper.stop);
  const seer = await startLlamaSeer();
  onTestFinished(seer.stop);
  const folder = temporaryFolder('doctor');
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const providers = {
    eye: { url: `${seer.origin}/v1` },
    ear: { url: `${whisper.origin}/v1` },
    mouth: { url: `${piper.origin}/synthesize` },
  };
  const models = { vision: `eye/${MODEL}`, transcription: 'ear/whisper-tiny', speech: 'mouth/en_US-ljspeech-medium' };
  writeFileSync(join(folder, 'kith.config.yaml'), JSON.stringify({ providers, models, modelTimeoutSeconds: 600 }));
  const doctor = kith(['doctor'], folder);
  await doctor.exited;
  expect(doctor.output).toMatch(/ok +model eye.*ok +model ear.*ok +model mouth/s);
});
