import { HOUR } from '@kith/contracts';
import { Stage, say, situationIn, use } from '@kith/fixtures/acting';
import { useWorld } from '@kith/fixtures/world';
import { Raw } from '@kith/testkit';
import { expect, test } from 'vitest';
import { z } from 'zod';

const world = useWorld();
const keys = () => new Set(world.receiver.requests.items.map(({ event }) => event.id)).size;
const book = use('book', { people: 2 });
const bookOnce = (call) => (situationIn(call).yourActions ? say('Booked.') : book);

const of = (x, more = {}) => ({ type: 'object', properties: { x }, ...more });
const nested = z.object({
  x: z.array(z.object({ options: z.array(z.object({ size: z.enum(['s']).nullable() })).nullable() })),
});
test.each([
  [
    'zod formats',
    z.toJSONSchema(
      z.object({
        x: z.int(),
        ...Object.fromEntries(
          ['email', 'uuid', 'url', 'e164', 'emoji', 'base64', 'ipv6', 'hostname'].map((f) => [f, z[f]().optional()]),
        ),
        d: z.iso.datetime().optional(),
      }),
    ),
    1,
    true,
  ],
  ['zod duration', z.toJSONSchema(z.object({ x: z.iso.duration() })), 'PT1H', true],
  ['zod nested', z.toJSONSchema(nested), [], true],
  ['zod draft-7 tuple', z.toJSONSchema(z.object({ x: z.tuple([z.number()]) }), { target: 'draft-7' }), [1], true],
  ['zod escaped dash', z.toJSONSchema(z.object({ x: z.string().regex(/^\d{3}-\d{4}$/) })), '555-1234', true],
  ['class with a dash', of({ type: 'string', pattern: '^[\\w-.]+$' }), 'a.b', true],
  ['cents', of({ type: 'number', multipleOf: 0.01 }), 19.99, true],
  ['int64', of({ type: 'integer', maximum: 2 ** 63 }), 1, true],
  ['pydantic 1 tuple', of({ type: 'array', items: [{ type: 'number' }] }), [1], true],
  ['pydantic recursive', { $defs: { N: of({ type: 'integer' }) }, $ref: '#/$defs/N' }, 1, true],
  [
    'pydantic union',
    of(
      { oneOf: [{ $ref: '#/$defs/A' }], discriminator: { propertyName: 'k', mapping: { a: '#/$defs/A' } } },
      { $defs: { A: { type: 'object' } } },
    ),
    {},
    true,
  ],
  [
    'openai strict',
    of({ type: ['string', 'null'], enum: ['a', null] }, { required: ['x'], additionalProperties: false }),
    null,
    true,
  ],
  [
    '2019 unevaluated',
    { $schema: 'https://json-schema.org/draft/2019-09/schema', type: 'object', unevaluatedProperties: false },
    1,
    false,
  ],
  [
    '2019 dependent',
    of({}, { $schema: 'https://json-schema.org/draft/2019-09/schema', dependentRequired: { x: ['y'] } }),
    1,
    false,
  ],
])('a schema as tools write it: %s', async (_, parameters, x, fits) => {
  const stage = await new Stage(world).set({ parameters });
  await stage.chat('book', use('book', { x }));
  const [{ status, error }] = await stage.calls();
  expect(status, error).toBe(fits ? 'succeeded' : 'invalid');
});

test('awkward bytes in a name, arguments and an answer crash nothing', async () => {
  const stage = await new Stage(world).set({ parameters: { type: 'object' } });
  world.receiver.respond = () => new Raw(200, `a\0${'🙂'.repeat(5000)}`);
  const odd = { action: { name: 'book', arguments: String.raw`{"a\u0000":"\ud800","__proto__":{"a":1},"n":1e999}` } };
  await stage.chat('book', use('a\0\ud800'), odd, use('book', { a: '\0\ud800' }), say('ok'));
  await world.pass(HOUR);
  expect([await stage.bubbles(), world.logged.filter(({ msg }) => /crashed/.test(msg))]).toEqual([['ok'], []]);
});

test('many actions do not push the chat out of the prompt', async () => {
  const stage = await new Stage(world).set();
  const field = { type: 'string', description: 'What this field is for, in a sentence or so of ordinary words.' };
  const properties = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`field${n}`, field]));
  for (let n = 0; n < 31; n++)
    await world.api.put(`/v1/personas/mina/actions/a${n}`, {
      description: 'd',
      url: world.receiver.url,
      parameters: { type: 'object', properties },
    });
  await stage.chat('my name is Zed', say('hello'));
  await stage.post('FIRST of a burst');
  await stage.chat('second', say('ok'));
  expect([stage.prompt.includes('Zed'), world.model.named('reply').at(-1).pending]).toEqual([
    true,
    ['FIRST of a burst', 'second'],
  ]);
});

test('other users, and keys bound to other personas, reach no call', async () => {
  const stage = await new Stage(world).set({ approval: 'user' });
  await stage.chat('book', book, say('Shall I?'));
  await world.api.persona({ id: 'other' });
  const [{ id }] = await stage.calls();
  const { token } = await world.api.post('/v1/tokens', { userId: 'ben' });
  const { key } = await world.api.post('/v1/keys', { role: 'admin', personaIds: ['other'] });
  for (const bearer of [token, key]) {
    const as = (method, path, body) => world.api.raw(method, path, body, { authorization: `Bearer ${bearer}` });
    expect((await as('GET', `/v1/action-calls/${id}`)).status).toBe(404);
    expect((await as('POST', `/v1/action-calls/${id}/decision`, { approve: true })).status).toBe(404);
    for (const path of [
      'action-calls',
      'action-calls?personaId=mina',
      `action-calls?conversationId=${stage.conversationId}`,
      'audit',
      'events',
    ])
      expect(JSON.stringify((await as('GET', `/v1/${path}`)).body)).not.toContain(id);
  }
});

test('a shared transaction that fails for one user makes one call for each other', async () => {
  const stage = await new Stage(world).set();
  world.model.scripts.reply = bookOnce;
  for (const userId of ['a', 'b', 'c', 'd']) await world.api.say('mina', 'book', { userId, metadata: { userId } });
  await world.db.query(`alter table action_calls add constraint trap check (metadata::text not like '%"c"%')`);
  await world.together('recall', 'draft');
  await world.db.query('alter table action_calls drop constraint trap');
  await world.pass(HOUR);
  expect([keys(), (await stage.calls()).length, (await stage.audited()).length]).toEqual([4, 4, 8]);
});

test('a pattern that would backtrack refuses a long name, and the persona goes on', async () => {
  const stage = await new Stage(world).set({ parameters: of({ type: 'string', pattern: '^([A-Za-z]+ ?)+$' }) });
  await stage.chat('book', use('book', { x: `${'Maximiliana '.repeat(20)}Smith-Jones` }), say('Which name?'));
  expect(await stage.calls()).toMatchObject([{ status: 'invalid', error: expect.stringContaining('match pattern') }]);
  expect(await stage.bubbles()).toEqual(['Which name?']);
});

test('a schema that refers to itself is refused when it is saved, and one that is stored crashes no step', async () => {
  const stage = await new Stage(world).set();
  const parameters = { type: 'object', allOf: [{ $ref: '#' }] };
  const settings = { description: 'd', url: world.receiver.url, parameters };
  const { status, body } = await world.api.raw('PUT', '/v1/personas/mina/actions/book', settings);
  expect([status, body.detail]).toEqual([400, expect.stringContaining('parameters: Refers to itself')]);

  await world.db.query('update actions set parameters = $1', [JSON.stringify(parameters)]);
  await stage.chat('book', book, say('Sorry.'));
  expect(await stage.calls()).toMatchObject([
    { status: 'invalid', error: expect.stringContaining('cannot be checked') },
  ]);
  expect([await stage.bubbles(), keys()]).toEqual([['Sorry.'], 0]);
});
