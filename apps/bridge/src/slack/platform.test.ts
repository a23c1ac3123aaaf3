// Slack's real libraries against the local server. Every app here has only what the manifest in the docs asks for.
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Inbox, LocalServer, latch, Raw, SlackServer } from '@kith/testkit';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { connect } from './platform.ts';
import { useSteadySlackSockets } from './sockets.fixture.ts';

vi.mock('node:timers/promises', { spy: true });

const docs = readFileSync(new URL('../../../../docs/slack.md', import.meta.url), 'utf8');
const { oauth_config, settings } = JSON.parse(/```json([^`]+)```/.exec(docs)[1]);
const MANIFEST = { scopes: oauth_config.scopes.bot, events: settings.event_subscriptions.bot_events };
const without = (scope) => ({ ...MANIFEST, scopes: MANIFEST.scopes.filter((each) => each !== scope) });

const slack = new SlackServer();
const stops = [];
const forever = new AbortController().signal;
const BYTES = new Uint8Array([1, 2, 3]);
const PHOTO = { kind: 'photo', name: 'lake.png', bytes: new Blob([BYTES]) };

useSteadySlackSockets();
beforeAll(() => slack.start());
afterAll(async () => {
  await Promise.allSettled(stops.map((stop) => stop()));
  await slack.stop();
});

function setUp({ manifest = MANIFEST, server = slack, ...overrides } = {}) {
  const app = server.addBot(manifest);
  const lines = new Inbox();
  const write = (fields, message) => lines.add({ ...fields, message });
  const log = { debug: write, info: write, warn: write, error: write };
  const platform = connect({ groups: true, ...app.settings, ...overrides }, log);
  const ann = app.addUser('Ann');
  const group = app.addGroup('general');
  const taken = new Inbox();
  const heard = new Inbox();
  const listen = ({ missed, take } = {}) => {
    const stopping = new AbortController();
    const states = new Inbox();
    const intake = {
      take: async (arrival) => {
        taken.add(arrival);
        await take?.(arrival);
      },
      heardUntil: (at) => heard.add(at),
      missed: async () => missed,
      connected: (open) => states.add(open),
    };
    const ended = platform.listen(intake, stopping.signal);
    const stop = () => {
      stopping.abort();
      return ended;
    };
    stops.push(stop);
    return { ended, stop, states, ready: states.find(Boolean) };
  };
  /** Gives the texts that were taken, once this one is among them. */
  const textsUpTo = async (last) => {
    await taken.find(({ text }) => text === last);
    return taken.items.map(({ text }) => text);
  };
  const addresses = { toAnn: { kind: 'direct', userId: ann.id }, toGroup: { kind: 'group', channelId: group.id } };
  return {
    app,
    platform,
    ann,
    group,
    direct: app.directChat(ann),
    ...addresses,
    lines,
    taken,
    heard,
    listen,
    textsUpTo,
  };
}

const timeOf = (ts) => Math.floor(Number(ts) * 1000);
const callsOf = (app, name) => app.calls.items.filter(({ method }) => method === name);

// These tests shorten the process's waits, so each runs alone.
describe("Slack's long waits", () => {
  afterEach(() => {
    vi.restoreAllMocks();
    vi.mocked(sleep).mockReset();
  });

  it.each(['never shows', 'always fails to share'])(
    'gives up a file that Slack %s, after a second upload',
    async (fault) => {
      const { app, platform, toAnn } = setUp();
      app.workspace.scan = () => latch().opened;
      if (fault !== 'never shows')
        app.onCall = (method) => method === 'files.completeUploadExternal' && 'internal_error';
      vi.mocked(sleep).mockResolvedValue();
      const clock = vi.spyOn(performance, 'now');
      const outcomes = [];
      for (const seconds of [0, 60, 130, 260]) {
        clock.mockReturnValue(seconds * 1000);
        const { kind } = await platform.send(toAnn, { key: 'k', text: '', file: PHOTO }).catch((error) => error);
        outcomes.push(`${kind} ${callsOf(app, 'files.getUploadURLExternal').length}`);
      }
      expect(outcomes).toEqual(['later 1', 'later 1', 'later 2', 'refused 2']);
    },
  );

  it('reads 35 chats a minute, and one in which someone writes at once', async () => {
    const { app, ann, heard, listen, textsUpTo } = setUp();
    const last = Array.from({ length: 40 }, (_, at) => app.addGroup(`g${at}`)).at(-1);
    app.post(ann, last, { text: 'missed' });
    const [waiting, minute] = [latch(), latch()];
    vi.mocked(sleep).mockImplementationOnce((ms) => {
      expect([ms, callsOf(app, 'conversations.history').length]).toEqual([60_000, 35]);
      waiting.open();
      return minute.opened;
    });
    const { stop, ended } = listen({ missed: { since: 1, chats: [] } });
    await Promise.race([waiting.opened, ended]);
    app.write(ann, last, 'new');
    expect([await textsUpTo('new'), heard.items]).toEqual([['missed', 'new'], []]);
    minute.open();
    await heard.find(Boolean);
    expect(callsOf(app, 'conversations.history')).toHaveLength(42);
    await stop();
  });

  it('connects again if no hello comes', async () => {
    const { app, listen } = setUp();
    app.workspace.sockets.greets = false;
    const timers = vi.spyOn(globalThis, 'setTimeout');
    const { ready, stop } = listen();
    await app.connections.find(Boolean);
    app.workspace.sockets.greets = true;
    timers.mock.calls.find(([, ms]) => ms === 30_000)[0]();
    await ready;
    expect(app.connections.items).toHaveLength(2);
    await stop();
  });
});

describe.concurrent('listening to Slack', () => {
  it('looks up the files of a channel shared with another organization, and tells of forwarded ones', async () => {
    const { app, ann, group, taken, listen } = setUp();
    await listen().ready;
    const photo = app.addFile(BYTES, { name: 'a.png', mimetype: 'image/png' });
    const files = [photo.id, 'FGONE'].map((id) => ({ id, mode: 'file_access', file_access: 'check_file_info' }));
    const attachments = [{ is_share: true, author_name: 'Bo', files: [photo] }, { is_share: true }, { text: 'A page' }];
    app.post(ann, group, { subtype: 'file_share', files, attachments });
    const message = await taken.find(Boolean);
    expect(message).toMatchObject({
      attachments: [{ type: 'photo' }, { description: 'a file' }],
      forwarded: [{ from: 'Bo', text: '[a photo]' }, { text: '[a message that has no text]' }],
    });
    expect([...(await buffer(await message.attachments[0].file.open(forever)))]).toEqual([...BYTES]);
  });

  it('takes what people write in each kind of conversation once, and nothing of bots or notices', async () => {
    const { app, ann, group, direct, toAnn, toGroup, platform, taken, listen, textsUpTo } = setUp({
      manifest: { ...MANIFEST, events: [...MANIFEST.events, 'app_mention'] },
    });
    const { userId } = await platform.identify(forever);
    await listen().ready;
    app.post(ann, group, { subtype: 'channel_join', text: 'joined' });
    app.post(ann, group, { bot_id: 'B1', text: 'from an app' });
    app.write(app.addUser('Other', { bot: true }), group, 'from a bot');
    await platform.send(toAnn, { key: 'k', text: 'from itself' });
    const first = app.write(ann, group, { text: 'a < b 🎉', mentionsBot: true });
    app.post(ann, app.addThread(group, first), { subtype: 'thread_broadcast', text: 'also here' });
    expect(await textsUpTo('also here')).toEqual(['@Kith a < b 🎉', 'also here']);
    expect(taken.items).toMatchObject([
      { address: toGroup, messageId: first, user: ann, mentions: [userId], title: 'general' },
      { address: { ...toGroup, threadId: first } },
    ]);
    expect(await platform.threadStart(taken.items[1].address, forever)).toMatchObject({ name: 'Ann', userId: ann.id });
    for (const type of ['group', 'mpim']) app.write(ann, app.addGroup(type, type), type);
    app.write(ann, direct, { text: 'look', forwarded: { from: 'Bo', text: 'x & y' } });
    await taken.until((items) => items.length === 5);
    expect(taken.items.find(({ text }) => text === 'look')).toMatchObject({
      address: toAnn,
      forwarded: [{ from: 'Bo', text: 'x & y' }],
    });
  });

  it('acknowledges only what was taken, holds up nobody meanwhile, and takes a retry no second time', async () => {
    const { app, ann, group, listen, textsUpTo } = setUp();
    const stored = latch();
    await listen({ take: ({ text }) => text === 'slow' && stored.opened }).ready;
    const slow = app.write(ann, group, 'slow');
    const quick = app.write(app.addUser('Bo'), group, 'quick');
    await app.workspace.sockets.envelopes.find(({ inTime }) => !inTime);
    expect(app.acknowledged.items).toEqual([quick]);
    stored.open();
    await app.acknowledged.find((id) => id === slow);
    expect(await textsUpTo('quick')).toEqual(['slow', 'quick']);
  });

  it('tells edits from unfurls and late retries, and a tombstone as a deletion', async () => {
    const { app, ann, group, taken, listen } = setUp();
    await listen().ready;
    const id = app.write(ann, group, 'one');
    app.edit(id, 'two');
    app.workspace.change(app.message(id), { attachments: [{ title: 'A page' }] });
    const late = { ts: id, user: ann.id, text: 'an older edit', edited: { ts: id } };
    app.workspace.emit('message.channels', {
      type: 'message',
      subtype: 'message_changed',
      channel: group.id,
      message: late,
    });
    const reply = app.write(ann, app.addThread(group, id), 'reply');
    app.delete(id);
    app.delete(reply);
    await taken.find(({ type, messageId }) => type === 'delete' && messageId === reply);
    expect(taken.items.map(({ type, text, address }) => [type, text, address.threadId])).toEqual([
      ['message', 'one', undefined],
      ['edit', 'two', undefined],
      ['message', 'reply', id],
      ['delete', undefined, undefined],
      ['delete', undefined, id],
    ]);
  });

  it('finds the thread of a reaction to an old message, and leaves out a custom emoji', async () => {
    const { app, ann, group, taken, listen } = setUp();
    const parent = app.write(ann, group, 'parent');
    const reply = app.write(ann, app.addThread(group, parent), 'reply');
    await listen().ready;
    app.react(ann, reply, 'our_logo');
    app.react(ann, reply, '👍🏽');
    app.react(ann, parent, '❤️', { removed: true });
    await taken.find(({ removed }) => removed);
    expect(taken.items.map(({ emoji, address }) => [emoji, address.threadId])).toEqual([
      ['👍🏽', parent],
      ['❤️', undefined],
    ]);
  });

  it('acknowledges a press in time while Kith is slow, and answers in private', async () => {
    const { app, ann, platform, toGroup, taken, listen } = setUp();
    await listen({ take: () => latch().opened }).ready;
    const id = await platform.send(toGroup, {
      key: 'k',
      text: 'Pay?',
      buttons: { callId: 'c1', approve: 'Yes', deny: 'No' },
    });
    await app.workspace.sockets.envelopes.find(({ type }) => type === 'events_api');
    app.press(ann, id, 1);
    const press = await taken.find(({ type }) => type === 'press');
    expect(press).toMatchObject({ address: toGroup, messageId: id, user: ann, callId: 'c1', approve: false });
    expect(await app.workspace.sockets.envelopes.find(({ type }) => type === 'interactive')).toMatchObject({
      inTime: true,
    });
    await press.answer('Not <!here>');
    expect(app.acts.items).toEqual([{ type: 'answer', userId: ann.id, text: 'Not <!here>' }]);
  });

  it('fetches files, names the scope behind a sign-in page, and offers no file from another host', async () => {
    const receive = async (manifest) => {
      const { app, ann, direct, taken, listen } = setUp({ manifest });
      await listen().ready;
      app.write(ann, direct, { photo: BYTES, voice: BYTES });
      const elsewhere = app.addFile(BYTES, { name: 'plan', url_private_download: 'http://127.0.0.1:1/plan' });
      app.post(ann, direct, { subtype: 'file_share', files: [elsewhere] });
      await taken.until((items) => items.length === 2);
      return taken.items.flatMap(({ attachments }) => attachments);
    };
    const [photo, voice, other] = await receive(MANIFEST);
    expect([photo.type, voice.type, other]).toEqual([
      'photo',
      'voice',
      { type: 'document', description: 'a file named plan' },
    ]);
    expect([...(await buffer(await photo.file.open(forever)))]).toEqual([...BYTES]);
    const [hidden] = await receive(without('files:read'));
    await expect(hidden.file.open(forever)).rejects.toMatchObject({
      kind: 'refused',
      message: expect.stringContaining('files:read'),
    });
  });
});

describe.concurrent('a gap in listening to Slack', () => {
  it('is read in order through pages, threads and a rate limit, before newer messages and beside other chats', async () => {
    const { app, ann, group, direct, toGroup, heard, listen, textsUpTo } = setUp();
    app.workspace.pageSize = 3;
    const [known, , , , recent] = ['known', 'a', 'b', 'c', 'recent'].map((text) => app.write(ann, group, text));
    const since = timeOf(recent) + 1;
    await vi.waitUntil(() => Date.now() > since);
    for (const text of ['1', '2', '3', '4']) app.write(ann, group, text);
    for (const text of ['5', '6', '7', '8']) app.write(ann, app.addThread(group, recent), text);
    app.write(ann, app.addThread(group, known), '9');
    const [asked, answer] = [latch(), latch()];
    app.onCall = async (method, { channel }) => {
      if (method !== 'conversations.history' || channel !== group.id) return;
      app.onCall = () => {};
      asked.open();
      await answer.opened;
      return 'ratelimited';
    };
    listen({ missed: { since, chats: [{ ...toGroup, threadId: known }] } });
    await asked.opened;
    app.write(ann, direct, 'elsewhere');
    expect(await textsUpTo('elsewhere')).toEqual(['elsewhere']);
    app.write(ann, app.addThread(group, known), '10');
    expect(heard.items).toEqual([]);
    answer.open();
    expect((await textsUpTo('10')).join(' ')).toBe('elsewhere 1 2 3 4 5 6 7 8 9 10');
    expect(await heard.find(Boolean)).toBeGreaterThanOrEqual(since);
  });

  it('leaves out channels that are not served, cannot be read, or were written before the bot joined', async () => {
    const groups = [];
    const { app, ann, group, direct, heard, taken, lines, listen } = setUp({
      groups,
      manifest: without('groups:history'),
    });
    const [joined, closed] = [app.addGroup('joined'), app.addGroup('closed', 'group')];
    groups.push(joined.id, closed.id);
    for (const place of [group, joined, closed]) app.write(ann, place, 'no');
    app.post({ id: app.workspace.botUserId }, joined, { subtype: 'channel_join' });
    for (const place of [joined, direct]) app.write(ann, place, 'yes');
    listen({ missed: { since: 1, chats: [] } });
    await heard.find(Boolean);
    expect(taken.items.map(({ text }) => text)).toEqual(['yes', 'yes']);
    expect(lines.items).toMatchObject([{ reason: expect.stringContaining('groups:history') }]);
  });

  it.each(['refresh_requested', 'warning', 'link_disabled', 'a broken socket'])('follows %s', async (reason) => {
    const { app, ann, direct, taken, lines, listen } = setUp();
    const { ready, stop } = listen();
    await ready;
    const before = app.write(ann, direct, 'before');
    await app.acknowledged.find(Boolean);
    if (reason === 'a broken socket') app.disconnect();
    else app.workspace.sockets.dismiss(reason);
    app.edit(before, 'edited');
    app.write(ann, direct, 'during');
    await taken.find(({ text }) => text === 'during');
    expect(taken.items.map(({ text }) => text)).toEqual(['before', 'edited', 'during']);
    expect(lines.items.some(({ message }) => message.includes('turned off'))).toBe(reason === 'link_disabled');
    await stop();
    await vi.waitUntil(() => app.workspace.sockets.size === 0, 60_000);
  });

  it('outlasts an outage, and ends when the token is revoked, with no secret in the log', async () => {
    const server = new SlackServer();
    await server.start();
    const { app, ann, direct, lines, listen, textsUpTo } = setUp({ server });
    const { ready, ended } = listen();
    await ready;
    await server.stop();
    await lines.find(({ reason }) => reason === 'Slack could not be reached');
    app.write(ann, direct, 'during');
    await server.start();
    expect(await textsUpTo('during')).toEqual(['during']);
    app.revoke();
    await expect(ended).rejects.toMatchObject({ kind: 'unusable' });
    expect(JSON.stringify(lines.items)).not.toMatch(/xoxb|xapp|ticket|during/);
    await server.stop();
  });

  it('begins after the last message of a quiet bot, so that a restart does not bring that back', async () => {
    const { app, ann, direct, heard, taken, listen, textsUpTo } = setUp();
    const first = listen();
    await first.ready;
    const sentAt = timeOf(app.write(ann, direct, 'old'));
    const since = await heard.find((time) => time > sentAt + 1);
    await first.stop();
    app.write(ann, direct, 'new');
    taken.items.length = 0;
    listen({ missed: { since, chats: [] } });
    expect(await textsUpTo('new')).toEqual(['new']);
  });

  it('has the newest 5,000 messages of a channel, and the log says that more were missed', async () => {
    const { app, ann, group, lines, listen, textsUpTo } = setUp({ manifest: { ...MANIFEST, events: [] } });
    for (let count = 1; count <= 5010; count++) app.post(ann, group, { text: String(count) });
    listen({ missed: { since: 1, chats: [] } });
    const texts = await textsUpTo('5010');
    expect([texts.length, texts[0]]).toEqual([5000, '11']);
    expect(lines.items).toMatchObject([{ message: expect.stringContaining('too many missed') }]);
  });

  it('never begins with a wrong token, or with those of two apps', async () => {
    await expect(setUp({ botToken: 'xoxb-wrong' }).platform.identify(forever)).rejects.toMatchObject({
      kind: 'unusable',
      message: 'The botToken is refused. Slack answered invalid_auth',
    });
    const { appToken } = slack.addBot().settings;
    await expect(setUp({ appToken }).platform.identify(forever)).rejects.toMatchObject({
      kind: 'unusable',
      message: expect.stringContaining('the appToken is of another'),
    });
    await expect(setUp({ appToken: 'xapp-wrong' }).listen().ended).rejects.toMatchObject({
      kind: 'unusable',
      message: 'The appToken opens no connection. Slack answered invalid_auth',
    });
  });
});

describe.concurrent('writing to Slack', () => {
  const HOSTILE = '*a* _b_ `c` <!channel> <@U1> @here :tada: &amp; https://a.example <https://a.example|d>\n> e';

  it('shows a text as it is in a message, a caption and an edit, where an unescaped one would not be', async () => {
    const { app, platform, group, toGroup, lines } = setUp({ pictures: { bo: 'https://a.example/bo.png' } });
    await platform.identify(forever);
    expect(lines.items).toEqual([]);
    const speaker = { personaId: 'bo', name: 'Bo' };
    await platform.send(toGroup, { key: 'a', text: HOSTILE, speaker });
    const file = await platform.send(toGroup, { key: 'b', text: HOSTILE, speaker, file: PHOTO });
    const prompt = await platform.send(toGroup, {
      key: 'c',
      text: '?',
      buttons: { callId: 'c', approve: 'Y', deny: 'N' },
    });
    await platform.edit(toGroup, prompt, HOSTILE);
    const plain = { text: HOSTILE, effects: [], buttons: [] };
    const cast = { ...plain, speaker: { name: 'Bo', picture: 'https://a.example/bo.png' } };
    expect(app.shown.items).toMatchObject([cast, { ...cast, id: file, file: { kind: 'photo', bytes: BYTES } }, plain]);
    await platform.edit(toGroup, prompt, '<'.repeat(platform.limits.textLength));
    await fetch(`${app.settings.apiUrl}chat.postMessage`, {
      method: 'POST',
      headers: { authorization: `Bearer ${app.settings.botToken}` },
      body: new URLSearchParams({ channel: group.id, text: HOSTILE }),
    });
    expect(app.shown.items[3].effects.sort().join(' ')).toBe('bold code emoji italic link ping preview quote');
  });

  it('finds a text or a file whose answer was lost, in a chat or a thread', async () => {
    const { app, ann, platform, group, toAnn, toGroup } = setUp();
    const toThread = { ...toGroup, threadId: app.write(ann, group, 'parent') };
    app.onSend = (accept) => {
      accept();
      throw new Error('lost');
    };
    const cases = [toAnn, toThread].flatMap((to) => [undefined, PHOTO].map((file) => ({ to, file })));
    for (const [index, { to, file }] of cases.entries()) {
      const message = { key: `k${index}`, text: 'same', file };
      expect(await platform.findSent(to, message, Date.now())).toBeUndefined();
      await expect(platform.send(to, message)).rejects.toMatchObject({ kind: 'later' });
      expect(await platform.findSent(to, message, Date.now())).toBe(app.shown.items[index].id);
    }
    expect(app.shown.items).toHaveLength(4);
  });

  it('waits for a file that Slack is still scanning, and does not upload it again', async () => {
    const { app, platform, toAnn } = setUp();
    const scanned = latch();
    app.workspace.scan = () => scanned.opened;
    app.onSend = (accept) => {
      accept();
      throw new Error('lost');
    };
    const message = { key: 'k', text: '', file: PHOTO };
    await expect(platform.send(toAnn, message)).rejects.toMatchObject({ kind: 'later' });
    const sent = platform.send(toAnn, message);
    await app.calls.find(({ method }) => method === 'files.info');
    scanned.open();
    expect([await sent]).toEqual(app.shown.items.map(({ id }) => id));
    expect(callsOf(app, 'files.getUploadURLExternal')).toHaveLength(1);
  });

  it('keeps one reaction of its own, and deletes a message twice without an error', async () => {
    const { app, ann, platform, direct, toAnn } = setUp();
    const id = app.write(ann, direct, 'hi');
    app.react(ann, id, '🎉');
    for (const emoji of ['👍', '👍', '❤', null, null]) await platform.react(toAnn, id, emoji);
    expect(app.acts.items.map(({ emoji, removed }) => (removed ? '-' : '+') + emoji)).toEqual([
      '+👍',
      '+❤️',
      '-👍',
      '-❤️',
    ]);
    await expect(platform.react(toAnn, id, 'x')).rejects.toMatchObject({ kind: 'refused' });
    const own = await platform.send(toAnn, { key: 'k', text: 'oops' });
    await platform.delete(toAnn, own);
    await platform.delete(toAnn, own);
    expect(app.shown.items).toMatchObject([{ deleted: true }]);
  });

  it.each([
    ['not_in_channel', 'blocked'],
    ['channel_not_found', 'blocked'],
    ['is_archived', 'blocked'],
    ['token_revoked', 'unusable'],
    ['invalid_auth', 'unusable'],
    ['account_inactive', 'unusable'],
    ['msg_too_long', 'refused'],
    ['internal_error', 'later'],
    ['ratelimited', 'later'],
  ])('tries once, and takes %s as %s', async (code, kind) => {
    const { app, platform, toGroup } = setUp();
    app.onCall = () => code;
    const retryAfterSeconds = code === 'ratelimited' ? 1 : undefined;
    const failure = { kind, message: `Slack answered ${code}`, retryAfterSeconds };
    await expect(platform.send(toGroup, { key: 'k', text: 'hi' })).rejects.toMatchObject(failure);
    expect(app.calls.items).toHaveLength(1);
  });

  it.each(MANIFEST.scopes)('says at the start that the app lacks %s', async (scope) => {
    const { platform, lines } = setUp({ manifest: without(scope) });
    await platform.identify(forever);
    expect(lines.items).toMatchObject([{ missing: [scope] }]);
  });

  it("names a missing scope, and quotes nothing of a proxy's page", async () => {
    const { platform, toGroup } = setUp({ manifest: without('chat:write') });
    await expect(platform.send(toGroup, { key: 'k', text: 'hi' })).rejects.toThrow('Add the scope chat:write');
    const proxy = await new LocalServer(({ body }) => new Raw(200, `<p>Blocked: ${body}`)).start();
    const failure = { kind: 'later', message: "The answer was not one of Slack's API" };
    const behind = setUp({ apiUrl: proxy.origin }).platform;
    await expect(behind.send(toGroup, { key: 'k', text: 'hi' })).rejects.toMatchObject(failure);
    await proxy.stop();
  });
});
