import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const urlWith = (userInfo, path = '/book') => world.receiver.server.origin.replace('//', `//${userInfo}@`) + path;
const storedUrls = async () => (await world.db.query('select url from actions')).map(({ url }) => url);

test('with replace=false, one of several saves under one name is made', async () => {
  const path = `/v1/personas/${await world.api.persona()}/actions`;
  const save = (description) =>
    world.api.raw('PUT', `${path}/book?replace=false`, { description, url: world.receiver.url });
  const answers = await Promise.all(['one', 'two', 'three'].map(save));
  expect(answers.map(({ body }) => body.code).sort()).toEqual(['action_exists', 'action_exists', undefined]);
  const { secret: _, ...made } = answers.find(({ status }) => status === 200).body;
  expect(await world.api.all(path)).toEqual([made]);
});

test('a masked password keeps the stored one for the same origin and user, and is refused elsewhere', async () => {
  const path = `/v1/personas/${await world.api.persona()}/actions`;
  const save = (url, name = 'book') => world.api.raw('PUT', `${path}/${name}`, { description: 'Books.', url });
  const shown = (await save(urlWith('kith:s%40cret'))).body.url;
  expect([shown, (await save(shown)).status, await storedUrls()]).toEqual([
    urlWith('kith:***'),
    200,
    [urlWith('kith:s%40cret')],
  ]);
  await save(urlWith('kith:***', '/reserve'));
  for (const [url, name] of [[urlWith('other:***')], [shown.replace('http:', 'https:')], [shown, 'copy']])
    expect((await save(url, name)).body.errors).toEqual([{ path: 'url', message: expect.stringContaining('***') }]);
  expect(await storedUrls()).toEqual([urlWith('kith:s%40cret', '/reserve')]);
});
