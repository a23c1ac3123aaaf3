import { Api, TEST_KEY } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { exifWith, jpegWith, pngChunk, pngWith, webpWith } from '@kith/testkit';
import { expect, test } from 'vitest';

const world = useWorld();

async function download(path, key = TEST_KEY) {
  const response = await fetch(world.api.url + path, { headers: { authorization: `Bearer ${key}` } });
  return [response.headers.get('content-type'), Buffer.from(await response.arrayBuffer())];
}

const tokenFor = async (more) => (await world.api.post('/v1/tokens', { userId: 'ana', ...more })).token;

test.each([
  ['image/png', pngWith(pngChunk('tEXt', 'chara\0private'), pngChunk('eXIf', exifWith('private'))), pngWith()],
  ['image/jpeg', Buffer.concat([jpegWith(exifWith('private')), Buffer.from('private')]), jpegWith()],
  ['image/webp', webpWith(exifWith('private')), webpWith()],
])('an uploaded %s is served to a token without its metadata', async (mediaType, upload, served) => {
  const id = await world.api.persona();
  const { imageUrl } = await world.api.put(`/v1/personas/${id}/image`, upload);
  expect(await download(imageUrl, await tokenFor())).toEqual([mediaType, served]);
  expect((await world.api.all('/v1/events')).map(({ type }) => type)).toContain('image.ready');
  const [latest] = await world.api.all(`/v1/personas/${id}/versions`);
  expect(latest).toMatchObject({ cause: 'image', changed: ['image'] });
});

test('a photo keeps which way up it is, and nothing else', async () => {
  const path = `/v1/personas/${await world.api.persona()}/image`;
  await world.api.put(path, jpegWith(exifWith('private', { little: true, orientation: 6 })));
  const [, photo] = await download(path);
  expect([photo.includes(Buffer.of(1, 0x12, 0, 3, 0, 0, 0, 1, 0, 6)), photo.includes('private')]).toEqual([
    true,
    false,
  ]);
});

test('what is no whole picture is refused, and the old picture stays', async () => {
  const path = `/v1/personas/${await world.api.persona()}/image`;
  await world.api.put(path, pngWith());
  const cut = [pngWith(), jpegWith(), webpWith()].map((picture) => picture.subarray(0, -3));
  for (const upload of ['<svg onload="alert(1)"/>', '', Buffer.of(0xff, 0xd8, 0xff, 0xd9), ...cut]) {
    const { body } = await world.api.raw('PUT', path, upload, { 'content-type': 'image/png' });
    expect(body).toMatchObject({ status: 400, code: 'invalid_image' });
  }
  expect(await download(path)).toEqual(['image/png', pngWith()]);
});

test('an upload calls off a portrait that is not drawn yet', async () => {
  await world.restart({ models: { image: 'scripted' } });
  const id = await world.api.persona({ generateImage: true });
  expect(await world.pending('portrait')).toBeDefined();
  await world.api.put(`/v1/personas/${id}/image`, webpWith());
  expect(await world.pending('portrait')).toBeUndefined();
});

test("a token reads the profile of its conversation's persona, and of no other", async () => {
  const [id, other] = [await world.api.persona(), await world.api.persona()];
  await world.api.put(`/v1/personas/${id}/availability`, { mode: 'offline', reason: 'at sea' });
  const conversation = await world.api.post('/v1/conversations', { personaId: id, userId: 'ana' });
  const browser = new Api(world.api.url, await tokenFor({ conversationId: conversation.id }));
  const { current } = await browser.get(`/v1/conversations/${conversation.id}/availability`);
  const profile = await browser.get(`/v1/personas/${id}/profile`);
  expect(profile).toEqual({ id, displayName: 'Mina', imageUrl: null, availability: current });
  expect((await browser.raw('GET', `/v1/personas/${other}/profile`)).status).toBe(404);
  expect((await browser.raw('PUT', `/v1/personas/${id}/image`, pngWith())).status).toBe(403);
});

test('a WebP card keeps its picture as a WebP', async () => {
  const card = webpWith(exifWith(JSON.stringify({ name: 'Odile', first_mes: 'Late.' })));
  const { imageUrl } = await world.api.post('/v1/personas/import', card);
  expect(await download(imageUrl)).toEqual(['image/webp', webpWith()]);
});

test.each([
  ['card', 'application/json', null],
  ['png', 'image/png', pngWith()],
])('a persona that is exported as %s and imported is the same', async (format, mediaType, picture) => {
  const path = `/v1/personas/${await world.api.persona({ greetings: ['Hi {{user}}.'], timezone: 'Asia/Seoul' })}`;
  await world.api.put(`${path}/image`, pngWith());
  await world.api.post(`${path}/memories`, { text: 'Mina has a cat.', clientId: 'cat' });
  const before = await world.api.get(`${path}/export`);
  const [type, card] = await download(`${path}/export?format=${format}`);
  await world.api.delete(path);
  const { imageUrl } = await world.api.post('/v1/personas/import', card);
  expect([type, await world.api.get(`${path}/export`)]).toEqual([mediaType, before]);
  expect(imageUrl && (await download(imageUrl))[1]).toEqual(picture);
});
