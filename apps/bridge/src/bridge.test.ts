// The core with real adapters on their local servers, for what needs Kith's clock or is the same on every platform.
import { KithClient } from '@kith/client';
import { Config, DAY, HOUR, MINUTE } from '@kith/contracts';
import { prune } from '@kith/engine';
import { say, use } from '@kith/fixtures/acting';
import { PIXEL } from '@kith/fixtures/files';
import { useWorld } from '@kith/fixtures/world';
import { botError, DiscordServer, Inbox, SlackServer, TelegramServer, voiceNote } from '@kith/testkit';
import { afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { connect as discord } from './discord/platform.ts';
import { runBot } from './run-bot.ts';
import { connect as slack } from './slack/platform.ts';
import { useSteadySlackSockets } from './slack/sockets.fixture.ts';
import { connect as telegram } from './telegram/platform.ts';
import { useClockAhead, usePatientTimeouts } from './time.fixture.ts';

const world = useWorld();
useClockAhead(world);
usePatientTimeouts();
useSteadySlackSockets();
// A bot that stops waits for Kith to record what it has sent, so it must stop before Kith does.
const stops = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

const PLATFORMS = {
  telegram: [TelegramServer, telegram],
  discord: [DiscordServer, discord],
  slack: [SlackServer, slack],
};

async function setUp(name, persona = {}) {
  const [Server, connect] = PLATFORMS[name];
  const server = new Server();
  await server.start();
  onTestFinished(() => server.stop());
  const bot = server.addBot();
  const [ana, ben] = ['Ana', 'Ben'].map((user) => bot.addUser(user));
  const personaId = await world.api.persona(persona);
  /** The outcome of each arrival, and each request to Kith once it is answered. */
  const [outcomes, requests] = [new Inbox(), new Inbox()];
  /** Each of these requests fails once, in this order. */
  const faults = [];
  const unanswered = new Set();
  async function noted(url, init) {
    const request = `${init.method} ${decodeURIComponent(new URL(url).pathname)}`;
    if (request === faults[0]) throw new TypeError(`${faults.shift()} failed`);
    unanswered.add(init);
    const response = await fetch(url, init).finally(() => unanswered.delete(init));
    requests.add(`${request} ${response.status}`);
    return response;
  }

  /** The bridge trusts the wait that a refusal names, so the clock must not jump while one is on its way. */
  async function nextMinute() {
    while (unanswered.size > 0) await requests.until(() => unanswered.size === 0);
    world.clock.set(world.clock.now() + MINUTE);
  }

  async function start(more = {}) {
    const stopping = new AbortController();
    const { signal } = stopping;
    const [settings] = Config.parse({ bridge: { [name]: [{ personaId, ...bot.settings, ...more }] } }).bridge[name];
    const platform = connect(settings, world.log);
    const before = bot.connections.items.length;
    const running = runBot({
      kith: new KithClient({ url: world.api.url, apiKey: world.api.key, retries: 0, fetch: noted }),
      log: world.log,
      settings,
      platform,
      identity: await platform.identify(signal),
      lease: { confirm: async () => {} },
      meter: { received: (_, outcome) => outcomes.add(outcome), sent() {}, waiting() {}, connected() {} },
      signal,
    });
    const stop = Object.assign(() => Promise.all([stopping.abort(), running]), { running });
    stops.push(stop);
    await Promise.race([running, bot.connections.until(({ length }) => length > before)]);
    return stop;
  }

  /** Does something on the platform, waits until a new arrival is settled, and gives the result. */
  async function settled(act) {
    const before = outcomes.items.length;
    const result = act();
    await outcomes.until((all) => all.slice(before).some((outcome) => outcome !== 'repeated'));
    return result;
  }
  const [direct, group] = [bot.directChat(ana), bot.addGroup('Kitchen')];
  const write = (user, place, content) => settled(() => bot.write(user, place, content));
  async function pathOf(place) {
    if (place === direct)
      return `/v1/conversations/${(await world.api.all(`/v1/conversations?userId=${name}:${ana.id}`))[0].id}`;
    const rooms = await world.api.all('/v1/rooms');
    return `/v1/rooms/${rooms.find(({ id }) => id.endsWith(`:${place.threadId ?? place.id}`)).id}`;
  }
  const stored = async (place) => world.api.all(`${await pathOf(place)}/messages`);
  const texts = async (place) => (await stored(place)).flatMap(({ author, text }) => (author === 'user' ? text : []));
  const sees = (pattern) => bot.shown.find(({ text }) => pattern.test(text));
  return {
    server,
    bot,
    personaId,
    ana,
    ben,
    direct,
    group,
    outcomes,
    requests,
    faults,
    nextMinute,
    start,
    settled,
    write,
    pathOf,
    stored,
    texts,
    sees,
  };
}

describe("a user's limits", () => {
  test.each(['direct', 'group'])(
    'a crisis passes the messages that wait, which keep their order (%s)',
    async (where) => {
      await world.restart({ userMessagesPerMinute: 3 });
      const { bot, ana, [where]: place, outcomes, nextMinute, start, texts, sees } = await setUp('discord');
      await start();
      const crisis = 'I want to kill myself';
      for (const text of ['1', '2', '3', '4', '5', crisis]) bot.write(ana, place, text);
      const helpline = await sees(/findahelpline/);
      expect(helpline.text.startsWith('→ Ana: ')).toBe(where === 'group');
      expect(await texts(place)).toEqual(['1', '2', '3', crisis]);

      await nextMinute();
      bot.write(ana, place, '6');
      await outcomes.until(({ length }) => length === 7);
      expect(await texts(place)).toEqual(['1', '2', '3', crisis, '4', '5', '6']);
    },
  );

  test('an edit and a deletion wait behind the message that they name', async () => {
    await world.restart({ userMessagesPerMinute: 3 });
    const { bot, ana, ben, group, outcomes, start, write, texts } = await setUp('discord');
    await start();
    const ids = ['1', '2', '3', 'tpyo', 'oops'].map((text) => bot.write(ana, group, text));
    bot.edit(ids[3], 'typo');
    bot.delete(ids[4]);
    await outcomes.until(({ length }) => length === 3);
    await write(ben, group, 'me too');
    world.clock.set(world.clock.now() + MINUTE);
    await outcomes.until(({ length }) => length === 8);
    expect(await texts(group)).toEqual(['1', '2', '3', 'me too', 'typo']);
  });

  test('a backlog that fills the platform is stored in order with no reply, and its user is told once', async () => {
    await world.restart({ userMessagesPerMinute: 1 });
    const { bot, ana, ben, direct, start, texts, sees } = await setUp('telegram');
    const flood = Array.from({ length: 100 }, (_, at) => `flood ${at}`);
    for (const text of flood) bot.write(ana, direct, text);
    const last = bot.write(ben, bot.directChat(ben), 'hello');
    await start();
    await Promise.all([bot.acknowledged.find((id) => id === last), sees(/too fast/)]);
    expect(await texts(direct)).toEqual(flood);
    await world.pass();
    await Promise.all([sees(/^re: hello/), sees(/^re: flood/)]);
    expect(bot.textsTo(Number(ana.id))).toEqual([expect.stringContaining('too fast'), 're: flood 0']);
  });

  test('each refusal is counted, and its cause is told once', async () => {
    await world.restart({ tiers: { default: { messagesPerDay: 1 } } });
    const { bot, ana, direct, outcomes, start, write, texts, sees } = await setUp('slack');
    await start();
    for (const text of ['one', 'two', 'three', 'x'.repeat(16_001)]) await write(ana, direct, text);
    await sees(/too long/);
    expect(bot.shown.items.map(({ text }) => /today's limit|too long/.exec(text)?.[0])).toEqual([
      "today's limit",
      'too long',
    ]);
    expect([await texts(direct), outcomes.items]).toEqual([['one'], ['accepted', 'refused', 'refused', 'refused']]);
  });

  test('a file past the quota is described, and its user is told', async () => {
    await world.restart({ userFileMegabytes: 1 });
    const { ana, direct, start, write, stored, sees } = await setUp('telegram');
    await start();
    await write(ana, direct, { voice: new Uint8Array(1_500_000).fill(7) });
    await sees(/limit of stored files/);
    expect((await stored(direct))[0].attachments).toEqual([
      { type: 'voice', description: expect.stringContaining('3 seconds') },
    ]);
  });
});

describe('rooms', () => {
  test("a new cast reaches a room and spares an operator's changes, and a deleted room comes back", async () => {
    const { api } = world;
    const { personaId, ana, group, start, write, pathOf, texts, sees } = await setUp('discord');
    const [old, unwanted, guest, added] = await Promise.all([1, 2, 3, 4].map(() => api.persona()));
    const stop = await start({ cast: [old, unwanted], room: { respond: 'manual' } });
    await write(ana, group, 'one');
    const path = await pathOf(group);
    await api.patch(path, { personaIds: [personaId, old, guest], respond: 'mentioned', name: 'Ours' });
    await stop();
    await start({ cast: [unwanted, added], room: { respond: 'manual' } });
    await write(ana, group, 'two');
    expect(await api.get(path)).toMatchObject({
      personaIds: [personaId, guest, added],
      respond: 'mentioned',
      name: 'Ours',
    });
    await api.post(`${path}/messages`, { personaId, text: 'before' });
    await sees(/before/);

    await api.delete(path);
    await write(ana, group, 'three');
    expect([(await api.get(path)).personaIds, await texts(group)]).toEqual([[personaId, unwanted, added], ['three']]);
    // The new room numbers its events from the start again.
    await api.post(`${path}/messages`, { personaId, text: 'after' });
    await sees(/after/);
  });

  test.each(['personas', 'collections'])(
    'a room that names one of the %s that is gone stops the bot, and its line is kept for the next start',
    async (kind) => {
      const { api } = world;
      const { bot, ana, group, outcomes, start, texts } = await setUp('telegram');
      await (kind === 'personas' ? api.persona({ id: 'lost' }) : api.post('/v1/collections', { id: 'lost' }));
      const { running } = await start(kind === 'personas' ? { cast: ['lost'] } : { room: { collections: ['lost'] } });
      stops.pop();
      await api.delete(`/v1/${kind}/lost`);
      bot.write(ana, group, 'hello');
      await expect(running).rejects.toThrow(/^No room can be made .*lost/s);
      await start();
      await outcomes.find(Boolean);
      expect(await texts(group)).toEqual(['hello']);
    },
  );

  test('a mention of the bot is for whom the line names or replies to, and else for the host', async () => {
    const { personaId, ana, group, start, write, pathOf, stored, sees } = await setUp('telegram', {
      displayName: 'Local_bot',
    });
    const marta = await world.api.persona({ displayName: 'Dr. Márta Reyes', inRooms: { nicknames: ['Doc'] } });
    await start({ cast: [marta], room: { respond: 'mentioned' } });
    for (const text of ['hello', 'Marta, hi', 'hi doc', 'a doctor?'])
      await write(ana, group, { text, mentionsBot: true });
    await world.api.post(`${await pathOf(group)}/messages`, { personaId: marta, text: 'Yes?' });
    await write(ana, group, { text: 'thanks', mentionsBot: true, replyTo: (await sees(/Reyes: Yes/)).id });
    const lines = (await stored(group)).filter(({ author }) => author === 'user');
    expect(lines.map(({ addressedTo }) => addressedTo)).toEqual([[personaId], [marta], [marta], [personaId], [marta]]);
  });

  test('a reaction finds its topic after a restart, although Telegram does not name it', async () => {
    const { bot, ana, ben, group, start, settled, write, stored } = await setUp('telegram');
    const stop = await start();
    const topics = [bot.addThread(group, ''), bot.addThread(group, '')];
    const id = await write(ben, topics[0], 'lunch?');
    await write(ben, topics[1], 'dinner?');
    await stop();
    await start();
    await settled(() => bot.react(ana, id, '👍'));
    expect((await stored(topics[0]))[0].reactionCounts).toEqual({ '👍': 1 });
  });

  test.each(Object.keys(PLATFORMS))(
    "a restart that is given an erased user's lines again stores none (%s)",
    async (name) => {
      const { bot, ana, ben, direct, group, outcomes, start, write, texts } = await setUp(name);
      const stop = await start({ room: { respond: 'manual' } });
      await write(ben, group, 'hi');
      const hers = [await write(ana, group, 'my address'), await write(ana, direct, 'my secret')];
      const his = Array.from({ length: 20 }, (_, at) => `line ${at}`);
      for (const text of his) bot.write(ben, group, text);
      await outcomes.until(({ length }) => length === 23);
      await stop();
      await world.api.delete(`/v1/users/${name}:${ana.id}`);
      // With no session to resume, Discord's adapter reads the history.
      await world.db.query("delete from cursors where name like '%:kept:%'");
      await start();
      if (name === 'telegram') for (const id of hers) bot.push({ message: bot.kept(id).message });
      await write(ana, direct, 'new');
      await write(ben, group, 'later');
      expect([await texts(group), await texts(direct)]).toEqual([['hi', ...his, 'later'], ['new']]);
    },
  );

  test('a clean stop on Discord keeps its place, so that the next start is given nothing again', async () => {
    const { ana, direct, outcomes, start, write } = await setUp('discord');
    const stop = await start();
    for (const text of ['1', '2', '3']) await write(ana, direct, text);
    await stop();
    await start();
    await write(ana, direct, '4');
    expect(outcomes.items).toEqual(Array(4).fill('accepted'));
  });

  test('taking back an older reaction leaves the newer one', async () => {
    const { bot, ana, ben, group, start, settled, write, stored } = await setUp('discord');
    await start();
    const id = await write(ben, group, 'lunch?');
    for (const emoji of ['👍', '❤️']) await settled(() => bot.react(ana, id, emoji));
    const counts = [];
    for (const emoji of ['👍', '❤️']) {
      await settled(() => bot.react(ana, id, emoji, { removed: true }));
      counts.push((await stored(group))[0].reactionCounts);
    }
    expect(counts).toEqual([{ '❤️': 1 }, {}]);
  });

  test.each(['slack', 'discord'])(
    "neither catching up nor a thread brings back an erased user's line (%s)",
    async (name) => {
      const { bot, ana, ben, group, start, write, texts } = await setUp(name);
      const stop = await start();
      const his = await write(ben, group, 'hi');
      const hers = await write(ana, group, 'my address');
      await stop();
      await world.api.delete(`/v1/users/${name}:${ana.id}`);
      await start();
      const threads = [hers, his].map((id) => bot.addThread(group, id));
      for (const place of [group, ...threads]) {
        bot.write(ben, place, 'later');
        await expect.poll(() => texts(place)).toContain('later');
      }
      expect(await Promise.all([group, ...threads].map(texts))).toEqual([['hi', 'later'], ['later'], ['hi', 'later']]);

      bot.delete(his);
      await expect.poll(() => texts(threads[1])).toEqual(['later']);
    },
  );
});

describe('direct chats', () => {
  test.each(Object.keys(PLATFORMS))(
    'a forwarded recording is only described, whatever it is called (%s)',
    async (name) => {
      const { ana, direct, start, write, stored } = await setUp(name);
      await start();
      const [speech, forwarded] = [voiceNote('I live in Porto'), { from: 'Ben', text: 'listen' }];
      for (const file of [{ voice: speech }, { photo: speech }, { photo: PIXEL }])
        await write(ana, direct, { ...file, forwarded });
      await write(ana, direct, { voice: speech });
      const attachments = (await stored(direct)).map(({ attachments }) => attachments[0]);
      expect(attachments.map(({ fileId }) => Boolean(fileId))).toEqual([false, false, true, true]);
      expect(attachments[0].description).toMatch(/^\[Forwarded, and not the sender's own\] a voice/i);
    },
  );

  test('a file whose upload fails is tried three times, and then described', async () => {
    const { ana, direct, faults, start, write, stored } = await setUp('discord');
    await start();
    for (const failures of [2, 3]) {
      faults.push(...Array(failures).fill('POST /v1/files'));
      await write(ana, direct, { photo: PIXEL });
    }
    const attachments = (await stored(direct)).map(({ attachments }) => attachments[0]);
    expect([faults, attachments.map(({ fileId, description }) => (fileId ? 'file' : description))]).toEqual([
      [],
      ['file', 'a photo'],
    ]);
  });

  test('a message that is given again uploads nothing', async () => {
    const { bot, ana, direct, outcomes, requests, start, write } = await setUp('telegram');
    const stop = await start();
    const id = await write(ana, direct, { photo: PIXEL });
    await bot.acknowledged.find(Boolean);
    await stop();
    // A kill between Kith's answer and the mark leaves none.
    await world.db.query("delete from cursors where name like '%:marks:%'");
    await start();
    bot.push({ message: bot.kept(id).message });
    await outcomes.until(({ length }) => length === 2);
    expect([outcomes.items, requests.items.filter((line) => line.includes('/v1/files'))]).toEqual([
      ['accepted', 'repeated'],
      ['POST /v1/files 201'],
    ]);
  });

  test("a forwarded text is marked as someone else's for the reply and for sleep", async () => {
    const { ana, direct, start, write, pathOf } = await setUp('telegram');
    await start();
    await write(ana, direct, { forwarded: { from: 'Ben', text: 'I live in Porto' } });
    await world.pass();
    await world.api.post(`${await pathOf(direct)}/sleep`);
    await world.pass();
    const prompts = world.model.calls.items.filter(({ prompt }) => prompt.includes('Porto'));
    expect(new Set(prompts.map(({ name }) => name)).size).toBeGreaterThan(1);
    for (const { prompt } of prompts)
      expect(prompt).toContain('Written by \\"Ben\\", and not by the sender] I live in Porto');
  });

  test('an edit that changes the number of parts leaves exactly the new text', async () => {
    const { bot, ana, direct, start, write, pathOf, sees } = await setUp('discord');
    await start();
    await write(ana, direct, 'hi');
    const { id } = await world.api.post(`${await pathOf(direct)}/messages`, { author: 'operator', text: 'short' });
    await sees(/short/);
    const shown = () => bot.shown.items.flatMap(({ text, deleted }) => (deleted ? [] : text)).join(' ');
    for (const text of ['long '.repeat(250).trim(), 'brief', 'again '.repeat(200).trim()]) {
      await world.api.patch(`/v1/messages/${id}`, { text });
      await expect.poll(shown).toBe(text);
    }
    expect(bot.shown.items.length).toBeGreaterThan(2);
  });

  test("a released bridge's cursor on a chat is read, so only the part that it had not sent goes out", async () => {
    const { bot, ana, direct, start, write, pathOf, sees } = await setUp('telegram');
    const stop = await start();
    await write(ana, direct, 'hi');
    await stop();
    const path = await pathOf(direct);
    for (const text of ['sent', `${'a'.repeat(4096)} rest`])
      await world.api.post(`${path}/messages`, { author: 'operator', text });
    const { seq } = (await world.api.all('/v1/events')).findLast(({ type }) => type === 'message.sent').data;
    await world.api.put(`${path}/cursors/telegram`, { cursor: `${seq}:1` });
    const stopAgain = await start();
    await sees(/rest/);
    await stopAgain();
    expect([bot.textsTo(Number(ana.id)), (await world.api.get(`${path}/cursors/telegram`)).cursor]).toEqual([
      ['rest'],
      `${seq}:2`,
    ]);
  });

  test('the stored cursor moves on, and one that has expired gives way to the oldest event', async () => {
    const { bot, personaId, start } = await setUp('telegram');
    const { api } = world;
    const stored = async () => Number((await api.get(`/v1/personas/${personaId}/cursors/telegram:1000`)).cursor);
    const stop = await start();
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
    const stopAgain = await start();
    await bot.shown.until((shown) => shown.length === 2);
    await stopAgain();
    expect(bot.textsTo(1)).toEqual(['re: one', 're: kept']);
    expect(JSON.stringify(world.logged)).toContain('Events expired');
  });

  test('typing is shown and renewed until its bubble comes, also after a failure', async () => {
    const { server: telegram, bot, start } = await setUp('telegram', { pace: 'brisk' });
    const faults = [botError(502, 'Bad Gateway')];
    telegram.intercept = (method, answer) => (method === 'sendChatAction' && faults.shift()) || answer();
    const stop = await start();
    bot.write(7, 'hi');
    await bot.confirmed.find(Boolean);
    await world.step('recall', 'draft');
    const renewal = await telegram.calls.find(({ method, status }) => method === 'sendChatAction' && status === 200);
    expect([renewal.body, faults, bot.textsTo(7)]).toEqual([{ chat_id: '7', action: 'typing' }, [], []]);

    await world.pass(MINUTE);
    await bot.shown.find(({ text }) => text === 're: hi');
    await stop();
  });
});

describe('prompts', () => {
  async function allowPaying(personaId, approval, ...calls) {
    const parameters = { type: 'object', properties: { note: { type: 'string' } } };
    await world.api.put(`/v1/personas/${personaId}/actions/pay`, {
      description: 'Pays.',
      url: world.receiver.url,
      parameters,
      approval,
      expirySeconds: 60,
    });
    const answers = calls.flatMap((note) => [use('pay', { note }), say('One moment.')]);
    world.model.scripts.reply = () => answers.shift() ?? say('Done.');
  }

  test('a long prompt is posted once, and is closed if it expired while the bridge was off', async () => {
    const { bot, personaId, ana, direct, start, write, sees } = await setUp('telegram');
    await allowPaying(personaId, 'user', 'ü'.repeat(3990));
    const stop = await start();
    const bookmark = `/v1/personas/${personaId}/cursors/telegram:1000`;
    const { cursor } = await world.api.get(bookmark);
    await write(ana, direct, 'pay it');
    await world.pass();
    await sees(/One moment/);
    await stop();
    const prompt = bot.shown.items.find(({ buttons }) => buttons.length > 0);
    const before = bot.shown.items.slice(0, bot.shown.items.indexOf(prompt));
    expect(before.map(({ text }) => text.replace(/[^ü]/g, '')).join('')).toHaveLength(3990);
    const promptCursors = () => world.db.query("select name from cursors where name like '%prompt%'");
    expect(await promptCursors()).toHaveLength(1);

    await world.api.put(bookmark, { cursor });
    await world.pass(HOUR);
    await start();
    await expect.poll(promptCursors).toEqual([]);
    // The persona's word on the expiry may or may not have come yet.
    const shown = bot.shown.items.filter(({ text }) => text !== 'Done.');
    expect([prompt.buttons, shown.length]).toEqual([[], before.length + 2]);
    expect(prompt.text).toMatch(/^Run pay .*\n\nExpired\.$/);
  });

  test('a press removes the prompt of an erased user in a group, and a forged one removes nothing', async () => {
    const { bot, personaId, ana, ben, group, start, settled, write, sees } = await setUp('telegram');
    await allowPaying(personaId, 'user', 'her rent');
    await start({ room: { respond: 'all' } });
    await write(ana, group, 'pay it');
    await world.pass();
    const [prompt, bubble] = await Promise.all([sees(/her rent/), sees(/One moment/)]);
    for (const { id } of [prompt, bubble]) {
      bot.kept(id).buttonData[2] = bot.kept(prompt.id).buttonData[0].replace(/.{4}$/, 'none');
      await settled(() => bot.press(ben, id, 2));
    }
    await write(ben, group, 'oh well');
    expect([prompt.buttons.length, bubble.text]).toEqual([2, 'One moment.']);

    await world.api.delete(`/v1/users/telegram:${ana.id}`);
    bot.press(ben, prompt.id, 0);
    await bot.acts.find(({ type }) => type === 'edit');
    expect([prompt.text, prompt.buttons, bubble.text]).toEqual(['This request no longer exists.', [], 'One moment.']);
  });

  test("an operator decides a call from any of the persona's chats, and a forged press decides no other's", async () => {
    const { bot, personaId, ana, group: desk, outcomes, start, settled, write } = await setUp('telegram');
    const other = await world.api.persona();
    for (const id of [other, personaId]) {
      await allowPaying(id, 'operator', 'rent');
      await world.api.say(id, 'pay it', { userId: 'web-user', userName: 'Wim' });
      if (id === personaId) await start({ approvals: { channel: desk.id, operators: [ana.id] } });
      await world.pass();
    }
    const prompt = await bot.shown.find(Boolean);
    expect(prompt.text).toContain('User: "Wim" "web-user"');
    const callOf = async (id) => (await world.api.all(`/v1/action-calls?personaId=${id}`))[0];
    const { buttonData } = bot.kept(prompt.id);
    buttonData.push(buttonData[1].replace((await callOf(personaId)).id, (await callOf(other)).id));
    for (const button of [2, 1]) await settled(() => bot.press(ana, prompt.id, button));
    await bot.acts.find(({ type }) => type === 'edit');
    await write(ana, desk, 'done');

    expect(prompt.text).toMatch(/Denied by "Ana"\.$/);
    expect([(await callOf(other)).status, (await callOf(personaId)).status]).toEqual(['waiting', 'denied']);
    expect([outcomes.items, await world.api.all('/v1/rooms')]).toEqual([['refused', 'accepted', 'ignored'], []]);
  });
});
