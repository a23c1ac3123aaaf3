// The bridge in this process, for what takes days or minutes on Kith's clock.

import { KithClient } from '@kith/client';
import { DAY, MINUTE } from '@kith/contracts';
import { prune } from '@kith/engine';
import { useWorld } from '@kith/fixtures/world';
import { botError, TelegramServer } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { runBridge } from './index.ts';

const world = useWorld();

async function setUp(settings = {}) {
  const telegram = new TelegramServer();
  await telegram.server.start();
  onTestFinished(() => telegram.server.stop());
  const bot = telegram.addBot();
  const personaId = await world.api.persona(settings);
  const polled = (matches = () => true) =>
    telegram.calls.find(({ method, body }) => method === 'getUpdates' && matches(body));
  function start() {
    const stopping = new AbortController();
    const bots = { telegram: [{ personaId, token: bot.token, apiUrl: telegram.server.origin }] };
    const kith = new KithClient({ url: world.api.url, apiKey: world.api.key, retries: 0 });
    const running = runBridge({ kith, bots, log: world.log, signal: stopping.signal });
    const stop = () => Promise.all([stopping.abort(), running]);
    onTestFinished(stop);
    return stop;
  }
  const texts = async (user) => {
    const [{ id }] = await world.api.all(`/v1/conversations?userId=telegram:${user}`);
    return (await world.api.all(`/v1/conversations/${id}/messages`)).map(({ text }) => text);
  };
  return { telegram, bot, personaId, polled, start, texts };
}

test('a user over the rate limit stays unconfirmed, and holds up nobody else', async () => {
  await world.restart({ userMessagesPerMinute: 1 });
  world.clock.set(world.clock.now() + MINUTE - 500);
  const { telegram, bot, polled, start, texts } = await setUp();
  for (const text of ['one', 'two']) bot.write(1, text);
  start();
  await polled(({ offset }) => offset === 5001);
  bot.write(2, 'hello');
  await expect.poll(() => world.api.all('/v1/conversations?userId=telegram:2')).toHaveLength(1);
  const polls = telegram.calls.items.length;
  await telegram.calls.until((calls) => calls.length >= polls + 2);
  expect([await texts(1), await texts(2), bot.updates.length]).toEqual([['one'], ['hello'], 2]);

  world.clock.set(world.clock.now() + MINUTE);
  await bot.confirmed.find((id) => id === 5002);
  expect([await texts(1), await texts(2)]).toEqual([['one', 'two'], ['hello']]);
});

test("a message past a tier's limit is skipped, and holds up nobody", async () => {
  await world.restart({ tiers: { default: { messagesPerDay: 1 } } });
  const { bot, start, texts } = await setUp();
  for (const text of ['one', 'two']) bot.write(1, text);
  bot.write(2, 'hello');
  start();
  await bot.confirmed.find((id) => id === 5002);
  expect([await texts(1), await texts(2)]).toEqual([['one'], ['hello']]);
  expect(world.logged).toContainEqual(expect.objectContaining({ msg: 'Kith refuses a message, which is skipped' }));
});

test('the stored cursor moves on, and one that has expired gives way to the oldest event', async () => {
  const { bot, personaId, start } = await setUp();
  const { api } = world;
  const stored = async () => Number((await api.get(`/v1/personas/${personaId}/cursors/telegram:1000`)).cursor);
  const stop = start();
  bot.write(1, 'one');
  await bot.confirmed.find(Boolean);
  await world.pass();
  await bot.shown.find(Boolean);
  await stop();
  expect(await stored()).toBeGreaterThan(1);

  await api.say(personaId, 'lost', { userId: 'telegram:1' });
  await world.pass(15 * DAY);
  await api.say(personaId, 'kept', { userId: 'telegram:1' });
  await world.pass();
  await prune(world.engine, world.engine.config);
  const stopAgain = start();
  await bot.shown.until((shown) => shown.length === 2);
  await stopAgain();
  expect(bot.textsTo(1)).toEqual(['re: one', 're: kept']);
  expect(JSON.stringify(world.logged)).toContain('Events expired');
});

test('after a quiet poll, an update with a lower id is not lost', async () => {
  const { telegram, bot, start, texts } = await setUp();
  telegram.intercept = async (method, answer, body) => {
    const quiet = method === 'getUpdates' && body.offset === 5001;
    if (quiet) body.timeout = 0;
    const raw = await answer();
    if (quiet) {
      bot.nextUpdateId = 40;
      bot.write(1, 'a week later');
    }
    return raw;
  };
  bot.write(1, 'one');
  start();
  await bot.confirmed.find((id) => id === 40);
  expect(await texts(1)).toEqual(['one', 'a week later']);
});

test('typing is shown and renewed until its bubble comes, also after a failure', async () => {
  // The bridge ends typing by the wall clock, so this typing lies a day ahead of it.
  world.clock.set(Date.now() + DAY);
  const { telegram, bot, start } = await setUp({ pace: 'brisk' });
  const faults = [botError(502, 'Bad Gateway')];
  telegram.intercept = (method, answer) => (method === 'sendChatAction' && faults.shift()) || answer();
  const stop = start();
  bot.write(7, 'hi');
  await bot.confirmed.find(Boolean);
  await world.step('recall', 'draft');
  const renewal = await telegram.calls.find(({ method, status }) => method === 'sendChatAction' && status === 200);
  expect([renewal.body, faults, bot.textsTo(7)]).toEqual([{ chat_id: '7', action: 'typing' }, [], []]);

  await world.pass(MINUTE);
  await bot.shown.find(({ text }) => text === 're: hi');
  await stop();
});

test('a bubble with an attachment arrives as its text', async () => {
  const { bot, start } = await setUp();
  bot.write(1, 'hello');
  start();
  await bot.confirmed.find(Boolean);
  const [{ id }] = await world.api.all('/v1/conversations?userId=telegram:1');
  const attachments = [{ type: 'image', description: 'A red kite' }];
  const { text } = await world.api.post(`/v1/conversations/${id}/messages`, { author: 'operator', attachments });
  await world.pass();
  await bot.shown.find((shown) => /kite/.test(shown.text));
  expect(bot.textsTo(1)).toContain(text);
});
