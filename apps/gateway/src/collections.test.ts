import { KithClient } from '@kith/client';
import { TEST_KEY } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const DOCUMENT = '/v1/collections/{id}/documents/{name}';

test.for(['rules/combat.txt', '../up.txt', 'a%2Fb 100%.txt', 'what?#.txt', '규칙/전투.txt'])(
  'the client uploads, reads and deletes a document named %s',
  async (name) => {
    const kith = new KithClient({ url: world.api.url, apiKey: TEST_KEY });
    const id = 'game/rules';
    await kith.request('post', '/v1/collections', { body: { id } });
    await kith.request('put', DOCUMENT, { id, name, body: new Blob(['Trolls fear fire.']) });
    await world.pass();
    expect(await kith.request('get', DOCUMENT, { id, name })).toMatchObject({
      collectionId: id,
      name,
      status: 'ready',
    });
    const { data } = await kith.request('get', '/v1/collections/{id}/search', { id, query: { query: 'troll' } });
    expect(data).toMatchObject([{ document: name, text: 'Trolls fear fire.' }]);
    await kith.request('delete', DOCUMENT, { id, name });
    await expect(kith.request('get', DOCUMENT, { id, name })).rejects.toMatchObject({ code: 'document_not_found' });
  },
);
