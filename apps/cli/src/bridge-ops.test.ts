import { Monitor } from '@kith/bridge';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';
import { opsOf } from './bridge-ops.ts';

const world = useWorld();

test("a bridge's metrics take the keys that a worker's take, and those it knows while the gateway is down", async () => {
  const { api } = world;
  const personaIds = [await api.persona()];
  const roles = [{ role: 'read' }, { role: 'read' }, { role: 'chat' }, { role: 'read', personaIds }];
  const [read, revoked, chat, bound] = await Promise.all(roles.map((role) => api.post('/v1/keys', role)));
  const ops = opsOf(new Monitor(), api.url);
  const statuses = (...keys) =>
    Promise.all(
      keys.map(({ key }) =>
        ops.scrape(key).then(
          (text) => text.includes('kith_bridge_bots') && 200,
          ({ status }) => status,
        ),
      ),
    );
  expect(await statuses(read, revoked, chat, bound, {})).toEqual([200, 200, 403, 403, 401]);
  await api.delete(`/v1/keys/${revoked.id}`);
  expect(await statuses(revoked)).toEqual([401]);
  await world.stop();
  expect(await statuses(read, revoked, chat)).toEqual([200, 503, 503]);
  await world.restart();
});
