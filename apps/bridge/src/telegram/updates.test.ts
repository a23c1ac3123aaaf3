import { buffer } from 'node:stream/consumers';
import { Raw, voiceNote } from '@kith/testkit';
import { expect, test } from 'vitest';
import { usePatientTimeouts } from '../time.fixture.ts';
import { addressOf, listening } from './listening.fixture.ts';

usePatientTimeouts();

const signal = new AbortController().signal;
const channel = { id: -1009, type: 'channel', title: 'News' };
const file = (id) => ({ file_id: id, file_unique_id: id });

test.concurrent('only a topic is a thread, and its opening message is not what it answers', async (context) => {
  const scene = await listening(context);
  const { bot, ana, group, direct } = scene;
  const first = bot.write(ana, group, 'Cakes');
  bot.write(ana, group, { text: 'a chain of replies', replyTo: first });
  const topic = bot.addThread(group, first);
  const inTopic = bot.write(ana, topic, 'in the topic');
  bot.write(ana, topic, { text: 'a reply there', replyTo: inTopic });
  bot.write(ana, group, 'in General');
  const own = bot.addThread(direct, first);
  bot.write(ana, own, 'in a private topic');
  const heard = await scene.heard();
  expect(heard.map(({ address, replyTo }) => [address, replyTo])).toEqual([
    [addressOf(group), undefined],
    [addressOf(group), first],
    [addressOf(topic), undefined],
    [addressOf(topic), inTopic],
    [addressOf(group), undefined],
    [addressOf(own), undefined],
  ]);
  expect([heard[0].title, heard[2].title, heard[5].title]).toEqual(['Club', 'Cakes', undefined]);
});

test.concurrent('mentions are found after emoji, by username, by id and in a command', async (context) => {
  const scene = await listening(context);
  const { bot, ana, group } = scene;
  const ben = bot.addUser('Ben 🦊');
  bot.write(ana, group, { text: '👩‍👩‍👧 @Local_Bot ask', mentions: [ben] });
  bot.write(ana, group, '/start@local_bot');
  bot.post(ana, group, { text: 'hi', from: { id: 55, is_bot: false, first_name: 'Cy', username: 'Cy_55' } });
  bot.write(ana, group, '@cy_55 @local_bot_two /start@other_bot');
  bot.post(ana, group, { text: '@local_bot', entities: [{ type: 'code', offset: 0, length: 10 }] });
  bot.post(ana, group, {
    text: 'see this!',
    entities: [{ type: 'text_link', offset: 4, length: 4, url: 'https://x.example' }],
  });
  expect((await scene.heard()).map(({ text, mentions }) => [text, mentions])).toEqual([
    ['👩‍👩‍👧 @Local_Bot ask @Ben 🦊', ['1000', ben.id]],
    ['/start@local_bot', ['1000']],
    ['hi', []],
    ['@cy_55 @local_bot_two /start@other_bot', ['55']],
    ['@local_bot', []],
    ['see this (https://x.example)!', []],
  ]);
});

test.concurrent('/start opens a private chat, but no group, and not when it is forwarded', async (context) => {
  const scene = await listening(context);
  const { bot, ana, group, direct } = scene;
  for (const text of ['/start', '/start@local_bot ref', '/started']) bot.write(ana, direct, text);
  bot.write(ana, group, '/start');
  bot.write(ana, direct, { forwarded: { from: 'Ben', text: '/start' } });
  const openings = (await scene.heard()).map(({ opening }) => opening?.locale);
  expect(openings).toEqual(['de', 'de', undefined, undefined, undefined]);
});

test.concurrent("an anonymous admin arrives as the group; bots, channels' posts and notices do not", async (context) => {
  const scene = await listening(context);
  const { bot, ana, group } = scene;
  const from = { id: 1087968824, is_bot: true, first_name: 'Group' };
  bot.post(ana, group, { text: 'rules', from, sender_chat: bot.chats.get(group.id), author_signature: 'Boss' });
  bot.post(ana, group, { text: 'beep', from });
  bot.post(ana, group, { text: 'a post', sender_chat: channel, is_automatic_forward: true });
  bot.post(ana, group, { text: 'to a channel', chat: { id: -1008, type: 'supergroup', is_direct_messages: true } });
  bot.post(ana, group, { pinned_message: {} });
  bot.shutOut(group);
  bot.shutOut(scene.direct);
  expect(await scene.heard()).toMatchObject([
    { text: 'rules', user: { id: group.id, name: 'Boss' } },
    { type: 'blocked', userId: ana.id },
  ]);
  expect([scene.platform.isUser(group.id), scene.platform.isUser(ana.id)]).toEqual([false, true]);
});

test.concurrent('privacy mode is named in the log, and a command for the bot still arrives', async (context) => {
  const scene = await listening(context);
  const { bot, ana, group } = scene;
  Object.assign(bot, { privacyMode: true, isAdmin: false });
  await scene.stop();
  await scene.start();
  for (const text of ['hello all', '/ask@local_bot why']) bot.write(ana, group, text);
  expect(await scene.heard()).toMatchObject([{ text: '/ask@local_bot why', mentions: ['1000'] }]);
  expect(scene.logs.items).toEqual([expect.stringContaining('Privacy mode is on')]);
});

test.concurrent("what is forwarded or quoted is someone else's, and mentions nobody", async (context) => {
  const scene = await listening(context);
  const { bot, ana, direct } = scene;
  const ben = { type: 'user', date: 1, sender_user: { id: 8, is_bot: false, first_name: 'Ben', last_name: 'Oz' } };
  const news = { type: 'channel', date: 1, chat: channel, message_id: 3 };
  bot.write(ana, direct, { forwarded: { from: 'Hidden', text: '@local_bot yes' } });
  bot.post(ana, direct, { forward_origin: news, photo: [file('p')], caption: 'our office' });
  bot.post(ana, direct, { forward_origin: ben, voice: { ...file('v'), duration: 4 } });
  bot.post(ana, direct, { text: 'true?', external_reply: { origin: news }, quote: { text: 'it rains', position: 0 } });
  const heard = await scene.heard();
  expect(heard.map(({ attachments }) => attachments[0]?.forwarded === true)).toEqual([false, true, true, false]);
  expect(heard).toMatchObject([
    { text: '', mentions: [], forwarded: [{ from: 'Hidden', text: '@local_bot yes' }] },
    { text: '', forwarded: [{ from: 'News', text: 'our office' }], attachments: [{ type: 'photo' }] },
    { text: '', forwarded: [{ from: 'Ben Oz' }], attachments: [{ type: 'voice' }] },
    { text: 'true?', replyTo: undefined, forwarded: [{ from: 'News', text: 'it rains' }] },
  ]);
});

test.concurrent('albums, stickers, venues and rich messages arrive with their words and ids', async (context) => {
  const scene = await listening(context);
  const post = (fields) => Number(scene.bot.post(scene.ana, scene.direct, fields));
  const paragraph = (...text) => ({ type: 'paragraph', text });
  const messageId = post({ photo: [file('small'), file('large')], caption: 'look', media_group_id: '77' });
  post({ photo: [file('next')], media_group_id: '77' });
  post({ sticker: { ...file('s'), emoji: '😂' } });
  post({ venue: { title: 'Cafe', address: 'Main St' }, location: { latitude: 1, longitude: 2 } });
  const list = { type: 'list', items: [{ label: '1', blocks: [paragraph('c')] }] };
  post({ rich_message: { blocks: [paragraph('a ', { type: 'bold', text: 'b' }), list] } });
  const heard = await scene.heard();
  expect(heard).toMatchObject([
    {
      text: 'look',
      metadata: { telegram: { chatId: Number(scene.ana.id), messageId, fileId: 'large', albumId: '77' } },
    },
    { text: '', metadata: { telegram: { fileId: 'next', albumId: '77' } } },
    { attachments: [{ type: 'sticker', description: 'A sticker 😂' }] },
    { attachments: [{ type: 'location', description: 'Cafe, Main St' }] },
    { text: 'a b\nc' },
  ]);
  expect(heard.map(({ attachments }) => Boolean(attachments[0]?.file))).toEqual([true, true, false, false, false]);
});

test.concurrent("a caption's edit arrives, and a live location's move does not", async (context) => {
  const scene = await listening(context);
  const { bot, ana, direct } = scene;
  const messageId = bot.write(ana, direct, { text: 'my dgo', photo: Buffer.from('bytes') });
  const live = bot.post(ana, direct, { location: { latitude: 1, longitude: 2, live_period: 900 } });
  await scene.heard();
  bot.edit(messageId, 'my dog');
  bot.push({ edited_message: { ...bot.kept(live).message, location: { latitude: 1, longitude: 3 }, edit_date: 1 } });
  const edit = { type: 'edit', address: addressOf(direct), messageId, userId: ana.id, text: 'my dog' };
  expect(await scene.heard()).toEqual([edit]);
});

test.concurrent("a changed reaction is two arrivals, in its message's topic, with whole emoji", async (context) => {
  const scene = await listening(context);
  const { bot, ana, group } = scene;
  const topic = bot.addThread(group, '');
  const id = await scene.platform.send(addressOf(topic), { key: 'a', text: 'Cake?' });
  for (const emoji of ['❤️', '🤷‍♀️']) bot.react(ana, id, emoji);
  const reaction = { type: 'reaction', address: addressOf(topic), messageId: id, userId: ana.id };
  expect(await scene.heard()).toEqual([
    { ...reaction, emoji: '❤️', removed: false },
    { ...reaction, emoji: '❤️', removed: true },
    { ...reaction, emoji: '🤷‍♀️', removed: false },
  ]);
});

test.concurrent('a group that becomes a supergroup keeps its address, after a restart too', async (context) => {
  const scene = await listening(context);
  const { bot, ana } = scene;
  const old = bot.addGroup('Small', 'group');
  const before = bot.write(ana, old, 'before');
  const next = bot.migrate(old, ana);
  await scene.heard();
  await scene.stop();
  await scene.start();

  const send = () => scene.platform.send(addressOf(old), { key: 'a', text: 'Still here.', replyTo: before });
  await expect(send()).rejects.toMatchObject({ kind: 'later' });
  await scene.platform.edit(addressOf(old), await send(), 'Here.');
  expect(bot.shown.items).toMatchObject([{ place: next, text: 'Here.', replyTo: undefined }]);

  await scene.stop();
  await scene.start();
  bot.nextMessageId = Number(before);
  bot.write(ana, next, 'after');
  expect(await scene.heard()).toMatchObject([{ address: addressOf(old), messageId: `${next.id}_${before}` }]);

  // A config that names the new id would never match the old one.
  await scene.stop();
  await scene.start({ groups: [next.id] });
  bot.write(ana, next, 'listed');
  expect(await scene.heard()).toMatchObject([{ address: addressOf(next) }]);
});

test.concurrent('a file is fetched whole, and no failure to fetch one shows the token', async (context) => {
  const scene = await listening(context);
  const { bot, ana, direct, telegram } = scene;
  const fileOf = async (voice) => (await scene.arrived(bot.write(ana, direct, { voice }))).attachments[0].file;
  const [small, large] = [await fileOf(voiceNote('hi')), await fileOf(Buffer.alloc(20 * 1024 * 1024 + 1))];
  expect(await buffer(await small.open(signal))).toEqual(voiceNote('hi'));
  await expect(large.open(signal)).rejects.toMatchObject({
    kind: 'refused',
    message: expect.stringMatching(/too big/),
  });

  const onDisk = new Raw(200, { ok: true, result: { file_path: `/var/lib/telegram-bot-api/${bot.token}/a.oga` } });
  for (const [at, fault, kind, cause] of [
    ['getFile', () => onDisk, 'refused', '--local'],
    ['file', () => new Raw(302, '', { location: `${telegram.server.origin}/elsewhere` }), 'refused', '302'],
    ['file', () => new Raw(502), 'later', '502'],
    ['file', () => Promise.reject(new Error('cut')), 'later', 'cannot be reached'],
  ]) {
    telegram.intercept = (method, answer) => (method === at ? fault() : answer());
    const error = await small.open(signal).catch((error) => error);
    expect([error.kind, error.message, error.cause]).toEqual([kind, expect.stringContaining(cause), undefined]);
    expect(error.stack).not.toContain(bot.secrets[0]);
  }
});
