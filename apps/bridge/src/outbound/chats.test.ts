import { EVENT_TYPES } from '@kith/contracts';
import { FakeBot } from '@kith/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Chats } from './chats.ts';
import { Telegram } from './telegram/platform.ts';

// Fake timers do not reach this module by themselves.
vi.mock('node:timers/promises', () => ({ setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) }));

test.each([
  [1, 5],
  [40, 1],
  [100, 3],
])("%i users with %i bubbles each get them within Telegram's limits", async (users, bubbles) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const telegram = new FakeBot('1:token');
  const statuses = [];
  const platform = Object.assign(new Telegram({ token: telegram.token, apiUrl: 'http://127.0.0.1' }), {
    send: async (chat_id, text) => void statuses.push(telegram.sendMessage({ chat_id, text }).status),
  });
  // This Kith has no cursor for any chat, and takes every one that is written.
  const chats = new Chats({ platform, kith: { request: async () => undefined }, signal: new AbortController().signal });

  const taken = [];
  for (let user = 1; user <= users; user++)
    for (let seq = 1; seq <= bubbles; seq++) {
      const data = { conversationId: `c${user}`, userId: `telegram:${user}`, seq, text: 'hi' };
      taken.push(chats.take({ type: 'message.sent', data }));
    }
  await vi.runAllTimersAsync();
  await Promise.all(taken);
  expect(statuses).toEqual(Array(users * bubbles).fill(200));
});

test("a room's events reach no Telegram user, even one whom they name", async () => {
  const used = [];
  const platform = Object.assign(new Telegram({ token: '1:token', apiUrl: 'http://127.0.0.1' }), {
    send: async (...given) => void used.push(given),
  });
  const kith = { request: async (...given) => void used.push(given) };
  const chats = new Chats({ platform, kith, signal: new AbortController().signal });
  const data = { roomId: 'inn', personaId: 'mina', userId: 'telegram:1', seq: 1, text: 'hi' };
  for (const type of EVENT_TYPES.filter((name) => name.startsWith('room.'))) await chats.take({ type, data });
  expect(used).toEqual([]);
});
