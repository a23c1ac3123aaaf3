import { botError, latch, NEVER, Raw } from '@kith/testkit';
import { expect, test } from 'vitest';
import { usePatientTimeouts } from '../time.fixture.ts';
import { addressOf, listening } from './listening.fixture.ts';

usePatientTimeouts();

const pollsOf = ({ calls }) => calls.items.filter(({ method }) => method === 'getUpdates');

test.concurrent('an unfinished update holds back the offset, but no later message or press', async (context) => {
  const scene = await listening(context);
  const { bot, ana, direct, telegram } = scene;
  const buttons = { callId: 'call_1', approve: 'Yes', deny: 'No' };
  const prompt = await scene.platform.send(addressOf(direct), { key: 'a', text: 'Book it?', buttons });
  const gate = latch();
  scene.store = ({ text }) => (text === 'slow' ? gate.opened : undefined);
  const ids = ['first', 'slow', 'third'].map((text) => bot.write(ana, direct, text));
  await bot.acknowledged.find(Boolean);
  bot.press(ana, prompt, 1);
  await scene.arrivals.find(({ type }) => type === 'press');

  const [before, began] = [pollsOf(telegram).length, performance.now()];
  await telegram.calls.until(() => pollsOf(telegram).length >= before + 3);
  expect(performance.now() - began).toBeGreaterThan(1000);
  expect([bot.acknowledged.items, scene.told.items.includes('makeRoom')]).toEqual([[ids[0]], false]);

  gate.open();
  await bot.confirmed.until(({ length }) => length === 4);
  expect(scene.arrivals.items.map(({ text, type }) => text ?? type)).toEqual(['first', 'slow', 'third', 'press']);
});

test.concurrent('a full window asks for room, and then the rest arrives in order', async (context) => {
  const scene = await listening(context);
  scene.store = ({ text }) => (text === '0' ? scene.told.find((word) => word === 'makeRoom') : undefined);
  const texts = Array.from({ length: 250 }, (_, at) => String(at));
  for (const text of texts) scene.bot.write(scene.ana, scene.direct, text);
  expect((await scene.heard()).map(({ text }) => text)).toEqual(texts);
  expect(scene.told.items.filter((word) => word === 'makeRoom')).toHaveLength(1);
});

test.concurrent('a stop confirms what is finished, and leaves the rest for the next start', async (context) => {
  const scene = await listening(context);
  const { bot, ana, direct } = scene;
  scene.store = ({ text }) => (text === 'stored' ? undefined : NEVER);
  const [stored, unfinished] = ['stored', 'unfinished'].map((text) => bot.write(ana, direct, text));
  await scene.arrived(unfinished);
  await scene.stop();
  expect([bot.acknowledged.items, scene.told.items.at(-1)]).toEqual([[stored], 'closed']);

  scene.store = () => {};
  scene.arrivals.items.length = 0;
  await scene.start();
  expect(await scene.heard()).toMatchObject([{ text: 'unfinished' }]);
});

test.concurrent('update ids that start again lower after a quiet week are not skipped', async (context) => {
  const scene = await listening(context);
  const { bot, telegram } = scene;
  telegram.intercept = (_, answer, body) => {
    if (body.offset !== 5001) return answer();
    body.timeout = 0;
    return answer().finally(() => {
      bot.nextUpdateId = 40;
      bot.write(scene.ana, scene.direct, 'a week later');
    });
  };
  bot.write(scene.ana, scene.direct, 'one');
  await bot.confirmed.find((id) => id === 40);
  expect(scene.arrivals.items.map(({ text }) => text)).toEqual(['one', 'a week later']);
});

test.concurrent("a webhook, a proxy's pages and a broken connection are waited out, and logged once", async (context) => {
  const scene = await listening(context);
  const { bot, telegram } = scene;
  const faults = [
    botError(409, "Conflict: can't use getUpdates method while webhook is active"),
    new Raw(502, '<html>Bad Gateway</html>'),
    new Raw(404, { message: `No route for /bot${bot.token}` }),
  ];
  telegram.intercept = (_, answer) => faults.shift() ?? answer();
  await scene.heard();
  await scene.told.find((word) => word === 'closed');
  await scene.heard();
  expect([faults, scene.logs.items]).toEqual([[], [expect.stringContaining('webhook is active')]]);

  await bot.confirmed.until(({ length }) => length === 2);
  bot.disconnect();
  await scene.heard();
  expect(scene.logs.items.slice(1)).toEqual([expect.stringContaining('cannot be reached (ECONNRESET)')]);
  expect(scene.told.items.at(-1)).toBe('open');
});

test.concurrent('a revoked token ends the listening', async (context) => {
  const { bot, running } = await listening(context);
  bot.revoke();
  await expect(running).rejects.toMatchObject({
    kind: 'unusable',
    message: expect.stringContaining('Check the token'),
  });
});

test.concurrent('an update that cannot be read is logged, and holds up no other', async (context) => {
  const scene = await listening(context);
  scene.bot.post(scene.ana, scene.direct, { checklist: { title: 'private words' } });
  expect(await scene.heard()).toEqual([]);
  expect(scene.logs.items).toEqual([expect.stringMatching(/^An update cannot be read(?!.*private words)/)]);
});
