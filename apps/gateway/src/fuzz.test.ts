import { MINUTE } from '@kith/contracts';
import { routesOf } from '@kith/fixtures/walk';
import { setScene } from '@kith/fixtures/walk-scene';
import { useWorld } from '@kith/fixtures/world';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const world = useWorld();

const AWKWARD = [
  ...[
    '',
    ' ',
    '\0',
    '\ud800',
    'a\0b',
    "'; --",
    '%',
    '__proto__',
    'constructor',
    'x'.repeat(300),
    '🙂'.repeat(256),
    'off',
    'offline',
    'true',
  ],
  ...[
    '0001-01-01',
    '1971-01-01',
    '8998-12-31',
    '9999-12-31',
    '1970-01-01T00:00:00Z',
    '8999-12-31T23:59:59-23:59',
    '2027-03-28T02:30:00+01:00',
  ],
  ...[
    'day',
    'month',
    'online',
    'human',
    'admin',
    'Pacific/Apia',
    'tlh',
    'zz',
    '24:00',
    'http://[',
    'WyJhIl0',
    'LTE',
    'OTk5OTk5OTk5OTk5OTk5OTk5OQ',
    'IjAwMDAtMDEtMDEi',
  ],
  ...[
    0,
    -1,
    1.5,
    2 ** 31,
    2 ** 53,
    1e308,
    true,
    false,
    null,
    [],
    {},
    [[]],
    [null],
    [''],
    ['\0'],
    { '\0': '\ud800' },
    JSON.parse('{"__proto__": {"a": 1}}'),
  ],
  [{ start: '00:00', end: '00:00', activity: 'sleep', title: '\ud800' }],
  [{ author: 'user', text: '\0', at: '1970-01-01T00:00:00Z' }],
  [{ type: '\0x', description: '\ud800' }],
];
const value = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...AWKWARD) },
  { weight: 1, arbitrary: fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 }) },
);

/** Mostly a good request with one or two fields spoiled, since those get past the first check. */
function requestsFor({ method, path, body, fields, parameters }) {
  const some = (names) =>
    names.length > 0 ? fc.dictionary(fc.constantFrom(...names), value, { minKeys: 1, maxKeys: 2 }) : fc.constant({});
  const spoiled = fc.oneof(
    { weight: 8, arbitrary: some(fields).map((parts) => ({ ...body, ...parts })) },
    { weight: 1, arbitrary: value },
    { weight: 1, arbitrary: fc.uint8Array() },
  );
  const search = some(parameters).map(
    (parts) =>
      new URLSearchParams(
        Object.entries(parts).map(([name, part]) => [name, typeof part === 'string' ? part : JSON.stringify(part)]),
      ),
  );
  const count = 2 + 6 * (fields.length + parameters.length);
  return fc
    .sample(fc.tuple(search, body ? spoiled : fc.constant(undefined)), { seed: 7, numRuns: count })
    .map(([query, sent]) => [method, `${path}?${query}`, sent]);
}

test('generated requests get no 500 from any route, and what they stored crashes no step', async () => {
  const routes = await routesOf(world.api, await setScene(world));
  // A generated endpoint could name any address, so none is ever called.
  world.handlers = { ...world.handlers, deliver: undefined, probe: undefined };
  const failures = [];
  let accepted = 0;
  for (const route of routes.filter(({ name }) => name !== 'streamEvents')) {
    if (route.name === 'deleteConversation') await world.pass(MINUTE);

    for (const request of requestsFor(route)) {
      const { status } = await world.api.raw(...request);
      if (status >= 500) failures.push(request);
      if (status < 300) accepted += 1;
    }
  }
  expect([failures, world.logged.filter(({ msg }) => /crashed|request failed/.test(msg))]).toEqual([[], []]);
  expect(accepted).toBeGreaterThan(100);
});
