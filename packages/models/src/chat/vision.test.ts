import { completion, Raw, recordingServer, TINY_PNG } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { providerAdapter } from '../adapter.ts';

const request = {
  messages: [{ role: 'user', content: 'What is this?' }],
  picture: { bytes: Buffer.from(TINY_PNG, 'base64'), mediaType: 'image/png' },
  maxTokens: 50,
};

async function serving(answer) {
  const { server, requests } = await recordingServer(answer);
  onTestFinished(() => server.stop());
  return { adapter: providerAdapter({ model: 'small', baseUrl: `${server.origin}/v1` }), requests };
}

const ollama = (details: Raw) =>
  serving(({ path }) =>
    path === '/api/show' ? details : new Raw(200, { ...completion('A dot.'), system_fingerprint: 'fp_ollama' }),
  );

const BLIND = { code: 'model_bad_request', message: expect.stringContaining('small cannot see pictures') };

test.each([
  [500, 'image input is not supported - hint: if this is unexpected, you may need to provide the mmproj'],
  [400, 'Invalid content type. image_url is only supported by certain models.'],
  [400, 'small is not a multimodal model'],
  [400, 'Failed to deserialize the JSON body: unknown variant `image_url`, expected `text`'],
  [404, 'No endpoints found that support image input'],
])('%i "%s" means that the model cannot see', async (status, message) => {
  const { adapter } = await serving(() => new Raw(status, { error: { message } }));
  await expect(adapter.describePicture(request)).rejects.toMatchObject(BLIND);
});

test("Ollama's answer is thrown away if its model has no vision", async () => {
  const { adapter } = await ollama(new Raw(200, { capabilities: ['completion'] }));
  await expect(adapter.describePicture(request)).rejects.toMatchObject(BLIND);
  expect(await adapter.generateText({ ...request, picture: undefined })).toMatchObject({ text: 'A dot.' });
});

test.each([new Raw(200, { capabilities: ['completion', 'vision'] }), new Raw(404)])(
  'Ollama is asked about its model once, if it answers %j',
  async (details) => {
    const { adapter, requests } = await ollama(details);
    await adapter.describePicture(request);
    expect(await adapter.describePicture(request)).toMatchObject({ text: 'A dot.' });
    expect(requests.filter(({ path }) => path === '/api/show')).toMatchObject([{ json: { model: 'small' } }]);
  },
);

test('an Ollama that is too busy to say whether its model sees is not trusted', async () => {
  const { adapter } = await ollama(new Raw(503));
  await expect(adapter.describePicture(request)).rejects.toMatchObject({ code: 'model_unavailable' });
});
