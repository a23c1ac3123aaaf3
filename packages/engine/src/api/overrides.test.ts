import { DAY, HOUR, iso, LIMITS } from '@kith/contracts';
import { openChat } from '@kith/fixtures/remembering';
import { START, useWorld } from '@kith/fixtures/world';
import { describe, expect, test } from 'vitest';

const world = useWorld();

const TOMORROW = { mode: 'offline', reason: 'a trip', from: iso(START + DAY), until: iso(START + 2 * DAY) };
const changes = async () => (await world.api.all('/v1/events')).filter(({ type }) => type === 'availability.changed');

describe.each(['persona', 'conversation'])("a %s's overrides", (owner) => {
  async function open() {
    const chat = await openChat(world);
    const owners = [`/v1/personas/${chat.personaId}`, chat.path].map((path) => `${path}/availability`);
    const [own, other] = owner === 'persona' ? owners : owners.toReversed();
    return { chat, own, path: `${own}/overrides`, other: `${other}/overrides` };
  }

  test('POST leaves one that is booked for later, where PUT replaces it', async () => {
    const { api } = world;
    const { own, path } = await open();
    const booked = await api.raw('POST', path, TOMORROW);
    expect([booked.status, booked.body]).toEqual([201, { ...TOMORROW, id: expect.any(String), source: 'manual' }]);
    const endless = await api.post(path, { mode: 'do_not_disturb' });
    expect(await api.all(path)).toEqual([endless, booked.body]);
    await api.put(own, { mode: 'online' });
    expect(await api.all(path)).toMatchObject([{ mode: 'online' }]);
  });

  test('adding and removing one each tell of it, and time the waiting turn again', async () => {
    const { api } = world;
    const { chat, path } = await open();
    const away = await api.post(path, { mode: 'offline' });
    await chat.say('one');
    expect(world.model.named('reply')).toHaveLength(0);
    const back = await api.post(path, { mode: 'online' });
    await world.pass();
    expect(world.model.named('reply')).toHaveLength(1);

    await api.delete(`${path}/${back.id}`);
    await chat.say('two');
    expect(world.model.named('reply')).toHaveLength(1);
    await api.delete(`${path}/${away.id}`);
    await world.pass();
    expect(world.model.named('reply')).toHaveLength(2);
    expect((await changes()).map(({ data }) => data.current.mode)).toEqual(['offline', 'online', 'offline', 'online']);
  });

  test("only the owner's own can be removed", async () => {
    const { api } = world;
    const { path, other } = await open();
    const stranger = (await open()).path;
    const ids = [(await api.post(other, TOMORROW)).id, (await api.post(stranger, TOMORROW)).id];
    for (const id of [...ids, 'x', '1e3', '9'.repeat(30)])
      expect((await api.raw('DELETE', `${path}/${id}`)).body.code).toBe('override_not_found');
    expect([(await api.all(other)).length, (await api.all(stranger)).length]).toEqual([1, 1]);
  });

  test('a repeated client id adds nothing, and is refused for other content', async () => {
    const { api } = world;
    const { path, other } = await open();
    const body = { mode: 'offline', clientId: 'once' };
    const [first, twin] = await Promise.all([api.post(path, body), api.post(path, body)]);
    await world.pass(HOUR);
    expect([twin, await api.post(path, body), (await changes()).length]).toEqual([first, first, 1]);
    expect((await api.raw('POST', path, { ...body, mode: 'online' })).body.code).toBe('client_id_conflict');
    expect((await api.post(other, body)).id).not.toBe(first.id);
  });

  test('one that is over and one past the limit are refused, and those that have ended do not count', async () => {
    const { api } = world;
    const { path } = await open();
    const over = await api.raw('POST', path, { mode: 'offline', from: iso(START - DAY), until: iso(START - HOUR) });
    expect(over.body.errors).toEqual([{ path: 'until', message: 'Must be in the future' }]);
    for (let count = 0; count < LIMITS.overrides; count++)
      await api.post(path, { mode: 'online', until: iso(START + HOUR) });
    expect((await api.raw('POST', path, TOMORROW)).body.detail).toContain(`the limit is ${LIMITS.overrides}`);
    await world.pass(HOUR);
    await api.post(path, TOMORROW);
    expect(await world.db.query('select count(*) from overrides')).toEqual([{ count: 1 }]);
  });

  test("the persona's own leave neither deletes nor outranks one that was added", async () => {
    const { api } = world;
    const { chat, path } = await open();
    const added = await api.post(path, { mode: 'online', from: iso(START + HOUR), until: iso(START + 2 * HOUR) });
    world.model.scripts.reply = () => ({
      messages: ['night'],
      availability: { mode: 'offline', minutes: 480, reason: 'bed' },
    });
    await chat.say('good night');
    const sourceAt = async (at) => (await api.get(`${chat.path}/availability?at=${iso(at)}`)).current.source;
    expect([await sourceAt(START + HOUR / 2), await sourceAt(START + HOUR)]).toEqual(['tool', 'manual']);
    expect(await api.all(path)).toContainEqual(added);
  });
});
