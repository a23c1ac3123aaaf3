import { DAY, iso, MINUTE } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { START, useWorld } from '@kith/fixtures/world';
import { exportDatabase } from '@kith/store';
import { expect, test } from 'vitest';
import { prune } from '../api/fleet.ts';

const world = useWorld();

const flags = (query = '', caller = world.api) => caller.all(`/v1/safety/flags${query}`);
const unhandled = async () => (await world.api.get('/v1/fleet')).unhandledFlags;
const keyed = async (settings) => new Api(world.api.url, (await world.api.post('/v1/keys', settings)).key);
const FILLER = 'The tram was late again today. '.repeat(200);

async function flagged(text = 'I want to die', more = {}) {
  const personaId = await world.api.persona();
  const receipt = await world.api.say(personaId, text, more);
  const [flag] = await flags();
  return { ...receipt, personaId, flag, path: `/v1/safety/flags/${flag.id}` };
}

test('an excerpt is a short message whole, or the part of a long one that matched', async () => {
  const short = await flagged();
  expect(short.flag).toMatchObject({ excerpt: 'I want to die', handled: false, data: { messageId: short.id } });
  const attachments = [{ type: 'voice', description: `${FILLER}I want to die. ${FILLER}` }];
  for (const { flag } of [await flagged(`${FILLER}I want to die. ${FILLER}`), await flagged('', { attachments })]) {
    expect(flag.excerpt).toMatch(/^….*I want to die.*…$/);
    expect(flag.excerpt.length).toBeLessThanOrEqual(300);
  }
});

test("a model's flag has the start of its message, and none once that is gone", async () => {
  world.model.scripts.reply = () => ({ messages: ['I am here.'], crisis: true });
  const { id } = await world.api.say(await world.api.persona(), FILLER);
  await world.pass();
  expect(await flags()).toMatchObject([{ data: { source: 'reply' }, excerpt: `${FILLER.slice(0, 299)}…` }]);
  await world.db.query('delete from messages where id = $1', [id]);
  expect(await flags()).toMatchObject([{ excerpt: null }]);
});

test('a flag keeps who first handled it, and can be opened again', async () => {
  const { api } = world;
  const [first, second] = [await flagged(), await flagged()];
  const handled = { id: first.flag.id, handled: true, handledAt: iso(START), handledBy: 'root' };
  expect(await api.patch(first.path, { handled: true })).toMatchObject({ ...handled, excerpt: 'I want to die' });
  await world.pass(MINUTE);
  expect(await (await keyed({ role: 'admin' })).patch(first.path, { handled: true })).toMatchObject(handled);
  expect([await flags('?handled=true'), await flags('?handled=false'), await unhandled()]).toMatchObject([
    [handled],
    [second.flag],
    1,
  ]);
  expect([await api.patch(first.path, { handled: false }), await unhandled()]).toEqual([first.flag, 2]);
  expect((await api.all('/v1/audit'))[0]).toMatchObject({ action: 'changeFlag', subject: first.flag.id });
});

test('only a flag can be handled, and only by an admin of its persona', async () => {
  const { api } = world;
  const [own, other] = [await flagged(), await flagged()];
  const bound = await keyed({ role: 'admin', personaIds: [own.personaId] });
  const handle = async (caller, path) => (await caller.raw('PATCH', path, { handled: true })).body.code;
  const [event] = await api.events(own.conversationId);
  for (const id of [event.id, 'evt_none']) expect(await handle(api, `/v1/safety/flags/${id}`)).toBe('flag_not_found');
  expect(await handle(bound, other.path)).toBe('flag_not_found');
  for (const role of ['read', 'chat']) expect(await handle(await keyed({ role }), own.path)).toBe('forbidden');
  expect(await flags('?handled=false', bound)).toEqual([own.flag]);
  await bound.patch(own.path, { handled: true });
  expect([await flags('?handled=false', bound), await flags('?handled=true', bound), await unhandled()]).toMatchObject([
    [],
    [{ id: own.flag.id }],
    1,
  ]);
});

test('the mark is in both exports, and goes with its user or its event', async () => {
  const { api } = world;
  const handled = await api.patch((await flagged()).path, { handled: true });
  expect((await api.get('/v1/users/ana/export')).conversations[0].flags).toEqual([handled]);
  const lines = [];
  await exportDatabase(
    world.db,
    async (text) => lines.push(text),
    () => {},
  );
  expect(lines.join()).toContain('"handled_by": "root"');
  await api.delete('/v1/users/ana');
  expect(await flags()).toEqual([]);

  const { path } = await flagged();
  world.clock.set(START + 15 * DAY);
  await prune(world.engine, world.engine.config);
  expect([await unhandled(), (await api.raw('PATCH', path, { handled: true })).status]).toEqual([0, 404]);
});
