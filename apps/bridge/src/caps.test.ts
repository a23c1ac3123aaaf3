// The bounds on what one bot keeps in memory. Only the number of items matters here, so Kith is a stub.

import { KithApiError } from '@kith/client';
import { expect, test, vi } from 'vitest';
import { Backlog } from './inbound/backlog.ts';
import { listChats } from './inbound/known-chats.ts';
import { Marks } from './inbound/marks.ts';
import { Chats } from './outbound/chats.ts';
import { openFeed } from './outbound/feed.ts';

const numbers = (length) => Array.from({ length }, (_, at) => at);

function botWith(kith, more = {}) {
  return {
    kith,
    signal: new AbortController().signal,
    settings: { personaId: 'noor', groups: true },
    platform: { name: 'slack', isUser: () => true },
    identity: { botId: 'B' },
    log: { warn: vi.fn() },
    ...more,
  };
}

test.each([
  [1000, 0],
  [1001, 1001],
])("of %i messages that wait for a user's limit, %i give way, in order", async (count, expected) => {
  const backlog = new Backlog(new AbortController().signal);
  const gaveWay = [];
  for (const at of numbers(count)) {
    const held = { attempt: async () => (held.mustGiveWay ? 60 : undefined), giveWay: async () => gaveWay.push(at) };
    backlog.add(held);
  }
  await backlog.drain(() => {});
  expect(gaveWay).toEqual(numbers(expected));
});

test('catching up reads the 1,000 most recently active chats, and says so', async () => {
  async function* list(path) {
    for (const at of numbers(600)) {
      const lastActivityAt = new Date(at).toISOString();
      yield { id: path === '/v1/rooms' ? `slack:B:C${at}` : 'con', userId: `slack:U${at}`, lastActivityAt };
    }
  }
  const bot = botWith({ list });
  const ids = (await listChats(bot)).map(({ userId, channelId }) => userId ?? channelId);
  expect([ids.length, ids.slice(0, 2), ids.slice(-2)]).toEqual([1000, ['U599', 'C599'], ['U100', 'C100']]);
  expect(bot.log.warn).toHaveBeenCalledOnce();
});

test('the marks of the last 1,000 messages outlast restarts, in a bounded number of cursors', async () => {
  const cursors = new Map();
  async function request(_, __, { name, body }) {
    if (body) cursors.set(name, body.cursor);
    if (!cursors.has(name)) throw Object.assign(Object.create(KithApiError.prototype), { code: 'cursor_not_found' });
    return { cursor: cursors.get(name) };
  }
  const messageOf = (at) => ({ address: { kind: 'direct', userId: 'U' }, messageId: String(at) });
  let marks;
  for (const round of numbers(4)) {
    marks = new Marks(botWith({ request }));
    await marks.load();
    if (round < 3) await Promise.all(numbers(691).map((at) => marks.add(messageOf(round * 691 + at))));
  }
  const known = numbers(3 * 691).filter((at) => marks.has(messageOf(at)));
  expect(known.slice(-1000)).toEqual(numbers(3 * 691).slice(-1000));
  expect([cursors.size, [...cursors.values()].filter(({ length }) => length > 256)]).toEqual([57, []]);
});

test("a chat that waits stops the reading at 10,000 events for the platform, and its users' lines do not count", async () => {
  const stopping = new AbortController();
  const given = { 'room.message.received': 0, 'room.message.sent': 0 };
  async function* stream() {
    for (const type of Object.keys(given))
      while (given[type] < 10_050) yield { type, data: { roomId: 'slack:B:C', seq: ++given[type] } };
  }
  // Kith gives the feed's place, and the chat waits for its own until the bot stops.
  const stopped = new Promise((_, reject) => stopping.signal.addEventListener('abort', reject));
  const request = async (_, path) => (path.startsWith('/v1/rooms') ? stopped : { cursor: '1' });
  const spawn = (work) => work.catch(() => {});
  const bot = botWith({ stream, request }, { signal: stopping.signal, spawn, meter: { waiting() {} } });
  const chats = new Chats(bot);
  const following = (await openFeed(bot, 'feed', {}))((event) => chats.take(event));
  await expect.poll(() => Object.values(given)).toEqual([10_050, 10_000]);
  stopping.abort();
  await following;
});
