import { text } from 'node:stream/consumers';
import { DiscordServer, Inbox, LocalServer, latch, Raw } from '@kith/testkit';
import { describe, expect, it, vi } from 'vitest';
import { useDiscord } from './bot.fixture.ts';
import { jitteredBackoffMs } from './requests.ts';

const scene = useDiscord();
const texts = (intake) => intake.messages().map(({ text }) => text);

it.each([
  [0, [125, 250, 8000, 15_000, 15_000]],
  [1, [250, 500, 16_000, 30_000, 30_000]],
])('doubles its wait after each failure, up to half a minute, when chance gives %i', (chance, expected) => {
  const random = vi.spyOn(Math, 'random').mockReturnValue(chance);
  const waits = [0, 1, 6, 7, 5000].map(jitteredBackoffMs);
  random.mockRestore();
  expect(waits).toEqual(expected);
});

describe.concurrent('the gateway', () => {
  it('names the switch to turn on when Message Content is not granted', async () => {
    const { bot, listen } = scene();
    bot.gateway.granted = 0;
    await expect(listen()).rejects.toMatchObject({
      kind: 'unusable',
      message: expect.stringContaining('turn on "Message Content Intent"'),
    });
  });

  it('needs no privileged intent without groups', async () => {
    const { bot, user, direct, intake, listen } = scene({ groups: false });
    bot.gateway.granted = 0;
    await listen();
    expect((await intake.message(bot.write(user, direct, 'hi'))).text).toBe('hi');
  });

  it('gives up when the token is reset', async () => {
    const { bot, listen } = scene();
    const { ended, platform } = await listen();
    bot.revoke();
    await expect(ended).rejects.toMatchObject({ kind: 'unusable' });
    for (const _ of [1, 2]) {
      await expect(platform.identify(new AbortController().signal)).rejects.toMatchObject({ kind: 'unusable' });
    }
  });

  it.each([
    ['a broken socket', (gateway) => gateway.close()],
    ['an unknown error', (gateway) => gateway.close(4000)],
    ['a request to reconnect', (gateway) => gateway.askToReconnect()],
  ])('resumes after %s, and gets each message once', async (_, interrupt) => {
    const { bot, user, direct, intake, listen } = scene();
    await listen();
    await intake.message(bot.write(user, direct, 'before'));
    interrupt(bot.gateway);
    await intake.states.until((states) => states.includes(false));
    await intake.message(bot.write(user, direct, 'between'));
    expect(texts(intake)).toEqual(['before', 'between']);
    expect(bot.gateway.logins.items).toEqual(['identify', 'resume']);
  });

  it.each([4007, 4009])('starts a new session after a close with %i, and reads what it missed', async (code) => {
    const { bot, user, direct, intake, listen } = scene();
    await listen();
    intake.gap = { since: Date.now(), chats: [direct.to] };
    bot.gateway.close(code);
    await intake.states.until((states) => states.includes(false));
    await intake.message(bot.write(user, direct, 'between'));
    expect(bot.gateway.logins.items).toEqual(['identify', 'identify']);
  });

  it('sends heartbeats with its sequence, and resumes when they are not answered', async () => {
    const { bot, intake, listen } = scene();
    bot.gateway.heartbeatMs = 400;
    await listen();
    // A busy machine can miss an answer, and the resume that follows counts as a dispatch.
    await bot.gateway.heartbeats.find((sequence) => sequence === 1 + bot.gateway.logins.items.length);
    await intake.heard.until((times) => times.length > 1);
    bot.gateway.acknowledgesHeartbeats = false;
    const before = bot.gateway.logins.items.length;
    expect(await bot.gateway.logins.until((logins) => logins[before])).toBe('resume');
  });

  it('keeps its session through an outage of Discord, and stops in the middle of one', async () => {
    const server = new DiscordServer();
    const { bot, user, direct, intake, logs, listen } = scene({}, server);
    await server.start();
    const { stop } = await listen();
    await server.stop();
    const id = bot.write(user, direct, 'during');
    await logs.until((lines) => lines.length > 1);
    await server.start();
    await intake.message(id);
    expect(bot.gateway.logins.items).toEqual(['identify', 'resume']);
    const before = logs.items.length;
    await server.stop();
    await logs.until((lines) => lines.length > before);
    await stop();
    expect(intake.states.items.at(-1)).toBe(false);
  });

  it('starts no session while the day has none left', async () => {
    const { bot, logs, listen } = scene();
    Object.assign(bot.gateway.startLimit, { remaining: 0, reset_after: 500 });
    const listening = listen();
    await logs.find((line) => line.includes("used up today's sessions"));
    bot.gateway.startLimit.remaining = 1000;
    await listening;
    expect(bot.gateway.logins.items).toEqual(['identify']);
  });

  it('goes over to two shards when Discord asks for them', async () => {
    const { bot, user, direct, group, intake, listen } = scene();
    await listen();
    bot.gateway.shards = 2;
    bot.gateway.startLimit.max_concurrency = 2;
    bot.gateway.close(4011);
    await intake.states.until((states) => states.includes(true, 1));
    await intake.message(bot.write(user, direct, 'direct'));
    await intake.message(bot.write(user, group, 'group'));
    expect(bot.gateway.logins.items).toEqual(['identify', 'identify', 'identify']);
  });
});

describe.concurrent('a new process', () => {
  it('resumes from the first dispatch that was not finished, which held up no other', async () => {
    const { bot, user, direct, group, intake, listen } = scene();
    const first = await listen();
    const held = latch();
    intake.settle = ({ text }) => (text === 'held' ? held.opened : undefined);
    bot.write(user, direct, 'done');
    bot.write(user, direct, 'held');
    await intake.message(bot.write(user, group, 'later'));
    await first.stop();
    const thread = bot.addThread(group, bot.write(user, group, 'meanwhile'));
    held.open();
    intake.arrivals.items.length = 0;
    await listen();
    const last = await intake.message(bot.write(user, thread, `<@&${bot.roles[0].id}> in <#${group.id}>`));
    expect(last).toMatchObject({
      address: { channelId: group.id, threadId: thread.threadId },
      mentions: [bot.user.id],
    });
    await intake.arrivals.until((arrivals) => arrivals.length === 4);
    expect(texts(intake).filter((text) => text !== 'held')).toEqual(['later', 'meanwhile', '@Kith in #general']);
    expect(texts(intake)).toContain('held');
    expect(bot.gateway.logins.items).toEqual(['identify', 'resume']);
  });

  it('sends its token to no kept address that is not Discord’s', async () => {
    const { bot, intake, listen } = scene();
    await (await listen()).stop();
    const other = scene().bot;
    await intake.keep('session-0', (await intake.kept('session-0')).replace(bot.user.id, other.user.id));
    await listen();
    expect(intake.states.items.filter((open) => !open)).toHaveLength(1);
    expect(bot.gateway.logins.items).toEqual(['identify', 'resume']);
  });

  it('reads what was missed when the session is gone, in order and ahead of live messages', async () => {
    const { bot, user, direct, group, intake, listen } = scene();
    const quiet = bot.addGroup('quiet');
    const [archived, active] = ['one', 'two'].map((text) => bot.addThread(group, bot.write(user, group, text)));
    const old = bot.write(user, quiet, 'old');
    await (await listen()).stop();
    bot.gateway.expireSessions();
    const since = Date.parse(bot.locate(old).message.timestamp) + 1;
    const inArchived = { kind: 'group', channelId: group.id, threadId: archived.threadId };
    intake.gap = { since, chats: [direct.to, inArchived] };
    bot.nicknames.set(user.id, 'Countess');
    const burst = Array.from({ length: 230 }, (_, n) => `line ${n}`);
    for (const text of burst) bot.write(user, group, text);
    const ids = [direct, archived, active].map((place) => bot.write(user, place, 'missed'));
    bot.chatAt(archived).channel.thread_metadata.archived = true;
    const stranger = bot.addUser('Bo');
    bot.write(stranger, bot.directChat(stranger), 'first');
    intake.heard.items.length = 0;
    let heardEarly = false;
    intake.settle = ({ text }) => {
      heardEarly ||= /^(line|missed)/.test(text) && intake.heard.items.length > 0;
    };

    await listen();
    await intake.message(bot.write(user, group, 'live'));
    const found = await Promise.all(ids.map((id) => intake.message(id)));
    expect(found.map((message) => message.user.name)).toEqual(['Ada', 'Countess', 'Countess']);
    await intake.heard.until((times) => times.length);
    await intake.message(bot.write(stranger, bot.directChat(stranger), 'second'));
    const of = (matches) =>
      intake
        .messages()
        .filter(matches)
        .map(({ text }) => text);
    expect(of(({ title }) => title === 'general')).toEqual([...burst, 'live']);
    expect(of((message) => message.user.id === stranger.id)).toEqual(['first', 'second']);
    expect(heardEarly).toBe(false);
    expect(bot.requests.items.join()).not.toContain(`${quiet.id}/messages`);
  });

  it('reads no channel that is hidden or not listed, and names no hidden one', async () => {
    const groups = [];
    const { bot, user, group, intake, listen } = scene({ groups });
    const [hidden, unlisted] = ['hidden', 'unlisted'].map((name) => bot.addGroup(name));
    groups.push(group.id, hidden.id);
    intake.gap = { since: Date.now(), chats: [] };
    for (const place of [hidden, unlisted, group])
      bot.write(user, bot.addThread(place, bot.write(user, place, 'start')), 'inside');
    bot.shutOut(hidden);
    await listen();
    await intake.heard.until((times) => times.length);
    await intake.message(bot.write(user, group, `<#${hidden.id}>`));
    expect(texts(intake)).toEqual(['start', 'inside', '#unknown']);
    expect(bot.requests.items.join()).not.toMatch(new RegExp(`${hidden.id}|${unlisted.id}`));
  });

  it('keeps no new session before what was missed is stored', async () => {
    const { bot, user, group, intake, listen } = scene();
    intake.gap = { since: Date.now(), chats: [] };
    intake.settle = ({ text }) => (text === 'missed' ? latch().opened : undefined);
    const id = bot.write(user, group, 'missed');
    const { stop } = await listen();
    await intake.message(id);
    await intake.message(bot.write(user, group, 'live'));
    await stop();
    expect(intake.keeps.items).toEqual([]);
  });
});

describe.concurrent('what arrives', () => {
  it('is plain text with names, from people only', async () => {
    const { bot, user, group, intake, listen } = scene();
    await listen();
    const other = bot.addUser('Bo');
    bot.nicknames.set(other.id, 'Captain');
    bot.write(user, group, 'pinned', { type: 6 });
    bot.write(user, group, 'a bot', { author: { ...bot.user, id: other.id } });
    bot.write(user, group, 'a webhook', { webhook_id: other.id });
    const text = `<@!${other.id}> <@&${bot.roles[1].id}> <#${group.id}> <#${user.id}> <a:wave:1> <t:0:R> </roll:2>`;
    const message = await intake.message(bot.write(user, group, text, { sticker_items: [{ name: 'Wumpus' }] }));
    expect(intake.messages()).toHaveLength(1);
    expect(message).toMatchObject({
      text: '@Captain @Moderators #general #unknown :wave: 1970-01-01 00:00 UTC /roll',
      mentions: [other.id],
      attachments: [{ type: 'sticker', description: 'a sticker: Wumpus' }],
    });
  });

  it('tells a forward from a reply', async () => {
    const { bot, user, direct, intake, listen } = scene();
    await listen();
    const forward = await intake.message(bot.write(user, direct, { forwarded: { from: 'Bo', text: 'theirs' } }));
    expect(forward).toMatchObject({ text: '', replyTo: undefined, forwarded: [{ from: undefined, text: 'theirs' }] });
    const reply = await intake.message(bot.write(user, direct, { text: 'mine', replyTo: forward.messageId }));
    expect(reply).toMatchObject({ replyTo: forward.messageId, forwarded: undefined });
  });

  it('has edits but no unfurls, each deletion of a bulk, and Unicode reactions', async () => {
    const { bot, user, group, intake, listen } = scene();
    await listen();
    const [first, second] = ['a', 'b'].map((text) => bot.write(user, group, text));
    bot.update(first, { embeds: [{ title: 'A page' }] });
    bot.edit(first, 'c');
    bot.update(first, { pinned: true });
    bot.react(user, first, '<:wave:1>');
    bot.react(user, first, '👍', { removed: true });
    bot.delete(first, second);
    await intake.message(bot.write(user, group, 'end'));
    expect(intake.arrivals.items.slice(2, -1)).toMatchObject([
      { type: 'edit', messageId: first, text: 'c' },
      { type: 'reaction', emoji: '👍', removed: true },
      { type: 'delete', messageId: first },
      { type: 'delete', messageId: second },
    ]);
  });

  it('has the start of a thread and of a forum post', async () => {
    const { bot, user, group, intake, listen } = scene();
    const { platform } = await listen();
    const places = [
      bot.addThread(group, bot.write(user, group, 'the start')),
      bot.addPost(user, bot.addGroup('help', 'forum'), 'A title', 'the start'),
    ];
    for (const place of places) {
      const { address } = await intake.message(bot.write(user, place, 'inside'));
      const start = await platform.threadStart(address, new AbortController().signal);
      expect(start).toMatchObject({ messageId: place.threadId, userId: user.id, name: 'Ada', text: 'the start' });
    }
  });

  it('has files from Discord’s own servers only, and follows no redirect', async ({ onTestFinished }) => {
    const { bot, user, direct, intake, listen } = scene();
    await listen();
    const elsewhere = new Inbox();
    const server = await new LocalServer((request) => void elsewhere.add(request) || new Raw(200)).start();
    onTestFinished(() => server.stop());
    const open = async (content, fields) => {
      const { attachments } = await intake.message(bot.write(user, direct, content, fields));
      return [attachments[0].type, await text(await attachments[0].file.open(new AbortController().signal))];
    };
    expect(await open({ voice: Buffer.from('sound') })).toEqual(['voice', 'sound']);
    bot.files.set('/attachments/moved', new Raw(302, '', { location: server.origin }));
    for (const url of [server.origin, `${bot.origin()}/attachments/moved?hm=0`]) {
      await expect(open('', { attachments: [{ filename: 'a', url }] })).rejects.toMatchObject({ kind: 'refused' });
    }
    expect(elsewhere.items).toEqual([]);
  });

  it('defers a press before the core has decided, and answers it in private', async () => {
    const { bot, user, group, intake, listen } = scene();
    const { platform } = await listen();
    const buttons = { callId: 'call_1', approve: 'Yes', deny: 'No' };
    const messageId = await platform.send(group.to, { key: 'k', text: 'Book it?', buttons });
    intake.settle = () => latch().opened;
    bot.press(user, messageId, 1);
    await bot.requests.find((line) => line.endsWith('/callback'));
    const press = await intake.arrivals.find(({ type }) => type === 'press');
    expect(press).toMatchObject({ address: group.to, messageId, user, callId: 'call_1', approve: false });
    await press.answer('*Not* yours');
    expect(bot.acts.items).toEqual([{ type: 'answer', userId: user.id, text: '*Not* yours' }]);
  });

  it('counts a press that can no longer be answered', async () => {
    const { bot, user, direct, intake, logs, listen } = scene();
    const { platform } = await listen();
    const buttons = { callId: 'call_1', approve: 'Yes', deny: 'No' };
    bot.press(user, await platform.send(direct.to, { key: 'k', text: 'Book it?', buttons }), 0);
    for (const interaction of bot.interactions.values()) interaction.deadline = AbortSignal.abort();
    await (await intake.arrivals.find(({ approve }) => approve)).answer('Done');
    expect(bot.acts.items).toEqual([]);
    expect(logs.items).toEqual([expect.stringContaining('UnknownInteraction')]);
  });
});
