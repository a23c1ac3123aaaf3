// Several bridges in this process share bots through a real gateway, on Telegram's local server.
import { isDeepStrictEqual } from 'node:util';
import { KithClient } from '@kith/client';
import { Config } from '@kith/contracts';
import { useWorld } from '@kith/fixtures/world';
import { Inbox, latch, TelegramServer } from '@kith/testkit';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Monitor, runBridge } from '../index.ts';
import { usePatientTimeouts } from '../time.fixture.ts';

const world = useWorld();
usePatientTimeouts();
// A lease lasts five seconds here. This clock moves only while the process runs, so a busy machine loses none.
beforeAll(
  () => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'], shouldAdvanceTime: true }),
);
afterAll(() => void vi.useRealTimers());
// A bridge gives its leases up as it stops, so it must stop before Kith does.
const stops = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

/** The bridges' requests to Kith. They never cease, since each bot renews its lease or asks for it. */
const requests = new Inbox();

async function makeBots(count) {
  const telegram = new TelegramServer();
  await telegram.start();
  onTestFinished(() => telegram.stop());
  const bots = [];
  while (bots.length < count) bots.push({ personaId: await world.api.persona(), imitated: telegram.addBot() });
  return bots;
}

function start(bots, { apiKey = world.api.key, send = fetch, leaseSeconds = 5, ...settings } = {}) {
  const telegram = bots.map(({ personaId, imitated }) => ({ personaId, ...imitated.settings, ...settings }));
  const logged = new Inbox();
  const note = (fields, msg) => logged.add({ ...fields, msg });
  const [stopping, monitor] = [new AbortController(), new Monitor()];
  function noted(url, init) {
    requests.add(`${init.method} ${url}`);
    return send(url, init);
  }
  const running = runBridge({
    kith: new KithClient({ url: world.api.url, apiKey, fetch: noted }),
    bots: Config.shape.bridge.parse({ telegram, leaseSeconds }),
    log: { debug: note, info: note, warn: note, error: note },
    signal: stopping.signal,
    monitor,
  });
  const stop = () => Promise.allSettled([stopping.abort(), running]);
  stops.push(stop);
  const says = (text) => logged.find(({ msg }) => msg.startsWith(text));
  return { running, monitor, logged, says, stop };
}

function runningIn({ monitor }) {
  try {
    return monitor.readiness().bots.running ?? 0;
  } catch {
    return 0;
  }
}

const settlesAt = (bridges, counts) => requests.until(() => isDeepStrictEqual(bridges.map(runningIn), counts));
const handOvers = ({ logged }) => logged.items.filter(({ msg }) => msg.startsWith('Handing')).length;

test('bridges even out with no bot moving twice, and take over from one that stops', async () => {
  const bots = await makeBots(6);
  const first = start(bots);
  await settlesAt([first], [6]);
  const second = start(bots);
  await settlesAt([first, second], [3, 3]);
  expect([first, second].map(handOvers)).toEqual([3, 0]);

  // Kith's clock stands still here, so the bots move only because their leases are given up.
  const third = start(bots);
  await settlesAt([first, second, third], [2, 2, 2]);
  await first.stop();
  await settlesAt([second, third], [3, 3]);
  await Promise.all([second.stop(), third.stop()]);
  for (const { personaId } of bots) expect(await world.api.all(`/v1/personas/${personaId}/leases`)).toEqual([]);
});

test('a bridge is handed only the bots on its own list', async () => {
  const bots = await makeBots(4);
  const all = start(bots);
  await settlesAt([all], [4]);
  const few = start(bots.slice(0, 1));
  await settlesAt([all, few], [3, 1]);
  expect(await all.monitor.scrape()).toContain('kith_bridge_bots{platform="telegram",state="running"} 3');
});

test('a bridge that is cut off from Kith stops its bot before another can have it, and then stands by', async () => {
  const bots = await makeBots(1);
  let isCutOff = false;
  const cutOff = start(bots, {
    send: (...request) => (isCutOff ? Promise.reject(new Error('down')) : fetch(...request)),
  });
  await cutOff.says('Ready');
  const other = start(bots);
  await other.says('Standing by');
  expect(other.monitor.readiness().bots).toEqual({ standby: 1 });

  isCutOff = true;
  await cutOff.says('A bot lost its lease');
  expect(() => cutOff.monitor.readiness()).toThrow('No bot runs or stands by');
  world.clock.set(world.clock.now() + 5000);
  await other.says('Ready');
  isCutOff = false;
  await cutOff.says('Standing by');
  expect(await cutOff.monitor.scrape()).toContain('kith_bridge_leases_lost_total{platform="telegram"} 1');
});

test('a bridge that stops while it asks for a lease is not left waiting for it', async () => {
  const bots = await makeBots(1);
  await start(bots).says('Ready');
  const [asked, arrives] = [latch(), latch()];
  let answered;
  // An abort ends the bridge's wait, and does not call back a request that is on its way.
  function send(url, { signal, ...init }) {
    if (init.method !== 'PUT') return fetch(url, init).finally(() => init.method === 'DELETE' && arrives.open());
    asked.open();
    answered = Promise.race([arrives.opened, new Promise((resolve) => setTimeout(resolve, 200))]).then(() =>
      fetch(url, init),
    );
    return Promise.race([answered, new Promise((_, reject) => signal.addEventListener('abort', reject))]);
  }
  const other = start(bots, { send, leaseSeconds: 300 });
  await asked.opened;
  await Promise.all([other.stop(), answered]);
  expect(await world.api.all(`/v1/personas/${bots[0].personaId}/leases`)).toMatchObject([{ waiting: 0 }]);
});

test('a revoked bot gives up its lease and leaves the others running, and the last one ends the bridge', async () => {
  const bots = await makeBots(2);
  const bridge = start(bots);
  await settlesAt([bridge], [2]);
  bots[0].imitated.revoke();
  await bridge.says('A bot has stopped');
  expect(bridge.monitor.readiness().bots).toEqual({ failed: 1, running: 1 });
  expect(await world.api.all(`/v1/personas/${bots[0].personaId}/leases`)).toEqual([]);
  bots[1].imitated.revoke();
  await expect(bridge.running).rejects.toThrow('No bot can run');
});

test('a bridge names what is wrong with its key, its cast or its gateway', async () => {
  const bots = await makeBots(1);
  const [{ personaId }] = bots;
  const keyOf = async (settings) => (await world.api.post('/v1/keys', settings)).key;
  const older = async () => Response.json({ role: 'admin', personaIds: null, operations: ['postMessage'] });
  for (const [options, cause] of [
    [{ cast: ['nobody'] }, 'no persona with the id "nobody", which `cast` names'],
    [
      { cast: [await world.api.persona()], apiKey: await keyOf({ role: 'chat', personaIds: [personaId] }) },
      'The key is bound',
    ],
    [{ apiKey: await keyOf({ role: 'read' }) }, 'the role chat or admin'],
    [{ approvals: { channel: '-1', operators: ['1'] }, apiKey: await keyOf({ role: 'chat' }) }, 'the role admin'],
    [{ send: older }, 'Upgrade the gateway'],
  ])
    await expect(start(bots, options).running).rejects.toThrow(cause);
});
