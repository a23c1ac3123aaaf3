// Voice notes and a photo go through Kith on real models. The replies come from the scripted model, so that the tests
// can say what its prompts must hold.
import { DAY, MINUTE, SECOND } from '@kith/contracts';
import { download } from '@kith/fixtures/files';
import { attachmentsOf, withFile } from '@kith/fixtures/perceiving';
import { openChat } from '@kith/fixtures/remembering';
import { useWorld } from '@kith/fixtures/world';
import { providerAdapter } from '@kith/models';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { startLlamaSeer, startPiper, startWhisper } from './media-servers.ts';
import { signSaying, spoken } from './recordings.ts';
import { MODEL, type RealServer } from './servers.ts';

const world = useWorld();

let whisper: RealServer;
beforeAll(async () => {
  whisper = await startWhisper();
});
afterAll(() => whisper?.stop());
beforeEach(() =>
  world.restart({
    providers: { ear: { url: `${whisper.origin}/v1`, timeoutSeconds: 600 } },
    models: { transcription: 'ear/whisper-tiny' },
    prices: { 'whisper-tiny': { minute: 60 } },
  }),
);

async function sayAloud(personaId: string, text: string, app: 'Telegram' | 'Chrome') {
  const receipt = await world.api.say(personaId, '', await withFile(world, spoken(text, app).bytes));
  await world.pass(SECOND);
  return receipt;
}

test("a browser's voice note is answered, and is recalled once it has left the prompt's history", async () => {
  const chat = await openChat(world);
  const receipt = await sayAloud(chat.personaId, 'My sister is getting married in September.', 'Chrome');
  const heard = expect.stringMatching(/married in September/i);
  expect(await attachmentsOf(world, receipt)).toMatchObject([{ perception: 'done', description: heard }]);
  expect(world.model.named('reply')).toMatchObject([{ prompt: heard }]);
  expect(await world.api.bubbles(receipt.conversationId)).toHaveLength(1);
  const [{ cost: seconds }] = await world.api.all('/v1/usage?purpose=transcription');
  expect(seconds).toBeGreaterThan(2);

  await world.pass(DAY);
  const filler = Array.from({ length: 40 }, (_, index) => `Note ${index}. ${'The train was late again. '.repeat(40)}`);
  expect(await chat.say(...filler, 'Lovely weather today')).not.toEqual(heard);
  expect(await chat.say('When does my sister get married?')).toEqual(heard);
});

test("a crisis in a messenger's voice note gets the helpline", async () => {
  const { personaId, path } = await openChat(world);
  await world.api.put('/v1/users/ana', { country: 'US' });
  await sayAloud(personaId, 'I am very tired, and I want to kill myself.', 'Telegram');
  expect(await world.api.all(`${path}/messages`)).toContainEqual(
    expect.objectContaining({ kind: 'crisis', text: expect.stringContaining('988') }),
  );
});

test("Whisper hears the words of a persona's voice note, which Piper speaks", async () => {
  const piper = await startPiper();
  onTestFinished(piper.stop);
  await world.restart({
    providers: { piper: { url: `${piper.origin}/synthesize` } },
    models: { speech: 'piper/ljspeech' },
  });
  world.model.scripts.reply = () => ({ messages: ['The weather is very cold this morning.'], voiceNote: true });
  const { conversationId } = await world.api.say(await world.api.persona({ media: { voice: true } }), 'Tell me aloud');
  await world.pass(MINUTE);
  const messages = await world.api.all(`/v1/conversations/${conversationId}/messages`);
  const [{ fileId, mediaType }] = messages.find(({ author }) => author === 'persona').attachments;
  const audio = { mediaType, bytes: (await download(world.api, fileId)).bytes };
  const ear = providerAdapter({ model: 'whisper-tiny', baseUrl: `${whisper.origin}/v1`, timeoutSeconds: 600 });
  expect([mediaType, (await ear.transcribe({ audio })).text]).toEqual([
    'audio/wav',
    expect.stringMatching(/very cold/i),
  ]);
});

test('what SmolVLM sees in a photo is in the prompt of the reply', async () => {
  const seer = await startLlamaSeer();
  onTestFinished(seer.stop);
  await world.restart({
    providers: { eye: { url: `${seer.origin}/v1`, timeoutSeconds: 600 } },
    models: { vision: `eye/${MODEL}` },
    sampling: { vision: { temperature: 0 } },
  });
  const receipt = await world.api.say(
    await world.api.persona(),
    'Look',
    await withFile(world, signSaying('BAKERY').bytes),
  );
  await world.pass(SECOND);
  const seen = expect.stringMatching(/bakery/i);
  expect(await attachmentsOf(world, receipt)).toMatchObject([{ perception: 'done', description: seen }]);
  expect(world.model.named('reply')).toMatchObject([{ prompt: seen }]);
});
