import { Api } from '@kith/fixtures/api';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';

const world = useWorld();

const idsOf = async (query, api = world.api) =>
  (await api.get(`/v1/personas?${new URLSearchParams(query)}`)).data.map(({ id }) => id);

async function pagesOf(query) {
  const pages = [];
  for (let cursor = ''; cursor !== null; ) {
    const page = await world.api.get(`/v1/personas?${query}${cursor && `&cursor=${cursor}`}`);
    pages.push(page.data.map(({ id }) => id));
    cursor = page.nextCursor;
  }
  return pages;
}

test('a search ignores case and accents both ways, and follows a new name', async () => {
  const names = { 1: 'José', 2: 'Jose', 3: 'Işık Søren', 4: 'ΟΔΥΣΣΕΎΣ', 5: '민아', Zoë: '100%' };
  for (const [id, displayName] of Object.entries(names)) await world.api.persona({ id, displayName });
  const found = {
    jose: '1,2',
    JOSÉ: '1,2',
    'jose\u0301': '1,2',
    'ISIK sor': '3',
    οδυσσευς: '4',
    민: '5',
    미: '',
    ZOE: 'Zoë',
    '%': 'Zoë',
  };
  for (const [search, ids] of Object.entries(found))
    expect([search, String(await idsOf({ search }))]).toEqual([search, ids]);
  await world.api.patch('/v1/personas/1', { displayName: 'Renée' });
  expect([await idsOf({ search: 'jose' }), await idsOf({ search: 'renee' })]).toEqual([['2'], ['1']]);
});

test('a name that is too long for an index entry is found in its place', async () => {
  // This one character is folded into a phrase of eighteen.
  const long = '\uFDFA'.repeat(100);
  for (const [id, displayName] of [
    ['a', 'Ana'],
    ['b', `Ana ${long}`],
    ['c', 'Anabel'],
  ])
    await world.api.persona({ id, displayName });
  expect(await world.db.query('select from personas where octet_length(search_text) > 2700')).toHaveLength(1);
  expect(await pagesOf('search=ana&limit=2')).toEqual([['a', 'b'], ['c']]);
});

test('presence filters by schedule and overrides, in pages, with a search and for a bound key', async () => {
  const { api } = world;
  const routine = [{ start: '11:00', end: '13:00', activity: 'sleep' }];
  for (const id of ['a1', 'a2', 'b1']) await api.persona({ id, routine });
  for (const id of ['free', 'away']) await api.persona({ id });
  await api.put('/v1/personas/away/availability', { mode: 'offline' });

  expect(await pagesOf('presence=offline&limit=2')).toEqual([
    ['a1', 'a2'],
    ['b1', 'away'],
  ]);
  expect([await idsOf({ presence: 'online' }), await idsOf({ presence: 'do_not_disturb' })]).toEqual([['free'], []]);
  expect(await idsOf({ presence: 'offline', search: '1' })).toEqual(['a1', 'b1']);
  const { key } = await api.post('/v1/keys', { role: 'chat', personaIds: ['a2', 'free'] });
  expect(await idsOf({ presence: 'offline' }, new Api(api.url, key))).toEqual(['a2']);
  expect((await api.raw('GET', '/v1/personas?presence=asleep')).status).toBe(400);
});

test('a request looks at the presence of 1,000 personas, and gives a cursor for the rest', async () => {
  await world.api.persona({ id: 'first' });
  await world.db.query(
    `with copies as (
       insert into personas select (jsonb_populate_record(p, jsonb_build_object('key', key || n, 'id', id || n))).*
       from personas p, generate_series(1000, 2100) n returning key)
     insert into profiles select key, 'A copy.', '{}', null from copies`,
  );
  await world.api.put('/v1/personas/first2100/availability', { mode: 'offline' });
  expect(await pagesOf('presence=offline')).toEqual([[], ['first2100']]);
});
