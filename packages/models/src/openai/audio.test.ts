import { ModelServer, Raw, speaking, transcribing, voiceNote, wordsIn } from '@kith/testkit';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { providerAdapter } from '../adapter.ts';

let server: ModelServer;
beforeAll(async () => {
  server = await ModelServer.start();
});
beforeEach(() => server.reset());
afterAll(() => server.server.stop());

const adapter = (model = 'small') => providerAdapter({ model, baseUrl: server.url, apiKey: 'the-key' });
const audio = { bytes: voiceNote('Grüß dich'), mediaType: 'audio/ogg' };

function heardFrom(answer: object, status = 200) {
  server.scripts.transcription = () => new Raw(status, answer);
  return adapter().transcribe({ audio });
}

test.each([
  ['audio/ogg; codecs=opus', 'audio.ogg'],
  ['audio/opus', 'audio.ogg'],
  ['video/webm', 'audio.webm'],
  ['audio/x-m4a', 'audio.m4a'],
  ['video/mp4', 'audio.mp4'],
  ['audio/mpeg', 'audio.mp3'],
  ['audio/wav', 'audio.wav'],
])('a recording in %s is sent whole, as %s', async (mediaType, name) => {
  server.scripts.transcription = transcribing(7);
  expect(await adapter().transcribe({ audio: { ...audio, mediaType } })).toMatchObject({
    text: 'Grüß dich',
    usage: { seconds: 7 },
  });
  expect(server.named('transcription')).toMatchObject([
    { body: { model: 'small' }, headers: { authorization: 'Bearer the-key' }, files: [{ name, bytes: audio.bytes }] },
  ]);
});

test('only Whisper is asked for the longer answer', async () => {
  server.scripts.transcription = transcribing();
  for (const model of ['whisper-1', 'gpt-4o-transcribe']) await adapter(model).transcribe({ audio });
  expect(server.named('transcription').map(({ body }) => body.response_format)).toEqual(['verbose_json', 'json']);
});

test.each([
  [{ usage: { type: 'tokens', input_tokens: 14, output_tokens: 45 } }, { inputTokens: 14, outputTokens: 45 }],
  [{ duration: 8.5 }, { seconds: 8.5 }],
  [{ duration: '8.5' }, { seconds: 8.5 }],
  [{ duration: null }, { seconds: 2, outputTokens: 9 }],
  [{}, { seconds: 2, outputTokens: 9 }],
])('a transcript with %j has its usage', async (fields, usage) => {
  expect(await heardFrom({ text: 'a'.repeat(30), ...fields })).toMatchObject({ usage });
});

test.each([
  [{ text: ' [BLANK_AUDIO]\n' }, ''],
  [{ text: ' Hello. [ Silence ]\n (laughs)\n' }, 'Hello. (laughs)'],
  [{ text: 'One.\n\nTwo.' }, 'One. Two.'],
  [{ text: ' I mend bic\nycles.\n', segments: [{ text: ' I mend bic' }, { text: 'ycles.' }] }, 'I mend bicycles.'],
])('%j is heard as "%s"', async (answer, text) => {
  expect(await heardFrom(answer)).toMatchObject({ text });
});

test.each([
  [{ error: 'FFmpeg conversion failed.' }, 200, 'model_bad_request'],
  [{ error: 'failed to read audio data' }, 500, 'model_bad_request'],
  [{ error: { message: "Invalid file format. Supported formats: ['flac', 'm4a']" } }, 400, 'model_bad_request'],
  [{ error: { message: 'The server had an error' } }, 500, 'model_unavailable'],
  [{ words: [] }, 200, 'model_invalid_output'],
])('%j with status %i is %s', async (answer, status, code) => {
  await expect(heardFrom(answer, status)).rejects.toMatchObject({ code });
});

test('speech is asked for as Opus in the given voice', async () => {
  server.scripts.speech = speaking();
  const { bytes, ...rest } = await adapter().speak({ text: 'Good night', voice: 'coral' });
  expect([wordsIn(bytes), rest]).toMatchObject(['Good night', { mediaType: 'audio/ogg', usage: { characters: 10 } }]);
  expect(server.named('speech').map(({ body }) => body)).toMatchObject([{ voice: 'coral', response_format: 'opus' }]);
});

test("a server's only format is found and remembered, and the type comes from the bytes", async () => {
  server.scripts.speech = ({ body }) =>
    body.response_format === 'wav'
      ? new Raw(200, Buffer.from('RIFF\0\0\0\0WAVEfmt '), { 'content-type': 'audio/mpeg' })
      : new Raw(400, { error: { message: 'response_format must be one of [wav]' } });
  const model = adapter();
  await model.speak({ text: 'One', voice: 'ljspeech' });
  expect(await model.speak({ text: 'Two', voice: 'ljspeech' })).toMatchObject({ mediaType: 'audio/wav' });
  expect(server.named('speech').map(({ body }) => body.response_format)).toEqual(['opus', 'mp3', 'wav', 'wav']);
});

test.each([
  [new Raw(200, '<html>Sign in</html>', { 'content-type': 'audio/ogg' }), 'model_invalid_output'],
  [new Raw(200, ''), 'model_invalid_output'],
  [new Raw(400, { error: { message: 'Unknown voice' } }), 'model_bad_request'],
])('speech that is answered with %j fails as %s after one request', async (answer, code) => {
  server.scripts.speech = () => answer;
  await expect(adapter().speak({ text: 'Hello', voice: 'ljspeech' })).rejects.toMatchObject({ code });
  expect(server.named('speech')).toHaveLength(1);
});

test('Piper gets its own request', async () => {
  server.scripts.unnamed = speaking();
  await providerAdapter({ model: 'piper', baseUrl: `${server.server.origin}/synthesize` }).speak({
    text: 'Hello',
    voice: 'ljspeech',
  });
  expect(server.calls.items.map(({ body }) => body)).toEqual([{ text: 'Hello', voice: 'ljspeech' }]);
});
