import { vetTask } from '@kith/brain';
import { useWorld } from '@kith/fixtures/world';
import * as store from '@kith/store';
import { completion, moderation, Raw, speaking, TINY_PNG, transcribing, voiceNote, wordsIn } from '@kith/testkit';
import { expect, test } from 'vitest';
import { askAboutPicture, describePicture, speak, transcribe } from './media.ts';

const world = useWorld();

const picture = { bytes: Buffer.from(TINY_PNG, 'base64'), mediaType: 'image/png' };
const DRAFT = { chat: [], draft: ['Look at this'], minor: false };

async function askerWith(settings: object) {
  await world.restart(settings);
  const persona = await store.findPersona(world.db, await world.api.persona());
  return { engine: world.engine, persona };
}

test('audio is priced by the minute, and speech by the million characters', async () => {
  const asker = await askerWith({
    models: { transcription: 'custom/ear', speech: 'custom/mouth' },
    prices: { ear: { minute: 0.006 }, mouth: { characters: 15 } },
  });
  Object.assign(world.model.scripts, { transcription: transcribing(90), speech: speaking() });
  const heard = await transcribe(asker, { bytes: voiceNote('Hello\0 there'), mediaType: 'audio/ogg' });
  expect(heard.text).toMatch(/^Hello[^\0]* there$/);
  expect(wordsIn((await speak(asker, 'Good night', 'coral')).audio.bytes)).toBe('Good night');
  expect(await world.api.all('/v1/usage?purpose=transcription')).toMatchObject([{ calls: 1, cost: 0.009 }]);
  expect(await world.api.all('/v1/usage?purpose=speech')).toMatchObject([{ calls: 1, cost: 0.00015 }]);
});

test('an empty description goes to the next model, and one that is cut off is asked for again', async () => {
  const asker = await askerWith({ models: { vision: ['custom/mute', 'custom/wordy'] } });
  world.model.scripts.vision = ({ body }) => {
    if (body.model === 'mute') return ' ';
    return body.max_tokens > 1024 ? 'A dot.' : new Raw(200, completion('A d', { finish_reason: 'length' }));
  };
  expect(await describePicture(asker, picture, 'What is this?')).toMatchObject({
    text: 'A dot.',
    metered: { usage: { calls: 2 }, failed: [{ model: 'custom/mute', code: 'model_empty' }] },
  });
  expect(world.model.named('vision')[0]).toMatchObject({ prompt: 'What is this?', files: [picture] });
});

test('a chat model that serves safety sees the picture, also when it is corrected, and the trace has no bytes', async () => {
  const asker = await askerWith({ models: { safety: 'custom/guard' } });
  const answers = ['I would rather not say.', { send: false, reason: 'Gore' }];
  world.model.scripts.safety_picture = () => answers.shift();
  const { value, call } = await askAboutPicture(asker, vetTask, DRAFT, picture);
  expect(value).toEqual({ send: false, reason: 'Gore' });
  expect(world.model.named('safety_picture')).toMatchObject([{ files: [picture] }, { files: [picture] }]);
  expect(call.prompt).toEqual(vetTask.prompt(DRAFT));
});

test('a moderation model that reads only text passes no picture, and leaves it to the next', async () => {
  const asker = await askerWith({
    models: { safety: ['custom/mistral-moderation-latest', 'custom/omni-moderation-latest'] },
  });
  world.model.scripts.moderation = ({ body }) => moderation(body, () => ['violence/graphic']);
  expect(await askAboutPicture(asker, vetTask, DRAFT, picture)).toMatchObject({
    value: { send: false },
    call: { failed: [{ code: 'model_bad_request' }] },
  });
  expect(world.model.named('moderation')).toMatchObject([{ files: [picture] }]);
});
