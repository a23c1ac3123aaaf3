// A voice note's whole way through Kith, on a real Whisper. The replies come from the scripted model, so that the tests
// can say what its prompts must hold.
import { DAY, SECOND } from '@kith/contracts';
import { attachmentsOf, withFile } from '@kith/fixtures/perceiving';
import { openChat } from '@kith/fixtures/remembering';
import { useWorld } from '@kith/fixtures/world';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startWhisper } from './media-servers.ts';
import { spoken } from './recordings.ts';
import type { RealServer } from './servers.ts';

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
  await sayAloud(personaId, 'I am very tired, and I want to kill myself.', 'Telegram');
  expect(await world.api.all(`${path}/messages`)).toContainEqual(
    expect.objectContaining({ kind: 'crisis', text: expect.stringContaining('988') }),
  );
});
