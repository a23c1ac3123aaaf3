import { botError, pngWith, voiceNote } from '@kith/testkit';
import { expect, test } from 'vitest';
import { addressOf, listening } from './listening.fixture.ts';

/** Each message goes to a new chat, so that none waits for Telegram's limit of one a second. */
const newChat = ({ bot }) => addressOf(bot.directChat(bot.addUser('Ben')));
const fileOf = (kind, bytes, type, name = 'a') => ({ kind, name, bytes: new Blob([bytes], { type }) });
const failsAs = (work, kind) => expect(work).rejects.toMatchObject({ kind });

test.concurrent('names and commands keep their characters and do nothing, in a text, a caption and an edit', async (context) => {
  const scene = await listening(context);
  const { bot, platform, telegram } = scene;
  const texts = [
    '👩‍👩‍👧 @ana_1,(@ben) /ban@mod_bot',
    'https://x.invalid/@ana and é@ben',
    Array.from({ length: 150 }, (_, at) => `@u${at}`).join(' '),
  ];
  for (const text of texts) {
    await platform.send(newChat(scene), { key: 'a', text });
    await platform.send(newChat(scene), { key: 'b', text, file: fileOf('photo', pngWith(), 'image/png') });
    for (const file of [undefined, fileOf('voice', voiceNote('hi'), 'audio/ogg')]) {
      const to = newChat(scene);
      await platform.edit(to, await platform.send(to, { key: 'c', text: 'before', file }), text);
    }
  }
  expect(bot.shown.items.map(({ text, effects }) => [text, effects])).toEqual(
    texts.flatMap((text) => Array(4).fill([text, []])),
  );

  // Telegram drops some characters before it looks for names.
  await platform.send(newChat(scene), { key: 'd', text: '@\u202eana /\rban @\u0333\u2028ben https://x.invalid/@\rcy' });
  expect(bot.shown.items.at(-1)).toMatchObject({ text: '@ana /ban @ben https://x.invalid/@cy', effects: [] });

  await platform.send(newChat(scene), { key: 'd', text: 'https://x.example/a-/b and/or ana@x.example' });
  expect(telegram.calls.items.at(-1).body.entities).toBeUndefined();

  // The same server does notice a text that is sent as it is.
  await fetch(`${telegram.server.origin}/bot${bot.token}/sendMessage`, {
    method: 'POST',
    body: JSON.stringify({ chat_id: scene.ana.id, text: '@\u202eana /ban https://x.example' }),
  });
  expect(bot.shown.items.at(-1).effects).toEqual(['ping', 'command', 'preview']);
});

test.concurrent('a file that Telegram cannot show as a photo or a voice note goes as a document', async (context) => {
  const scene = await listening(context);
  const { bot, platform, telegram } = scene;
  const send = (file, to = newChat(scene)) => platform.send(to, { key: 'a', text: '', file });
  await send(fileOf('voice', Buffer.from('ID3 sound'), 'audio/mpeg', 'a "b";\r\nc.mp3'));
  await send(fileOf('voice', Buffer.from('RIFF....WAVE'), 'audio/wav'));
  await send(fileOf('photo', Buffer.concat([pngWith()], 10 * 1024 * 1024 + 1), 'image/png'));
  const [wide, to] = [pngWith(), newChat(scene)];
  wide.writeUInt32BE(9000, 16);
  await failsAs(send(fileOf('photo', wide, 'image/png'), to), 'later');
  await send(fileOf('photo', wide, 'image/png'), to);

  const methods = telegram.calls.items.map(({ method }) => method).filter((method) => method.startsWith('send'));
  expect(methods).toEqual(['sendVoice', 'sendDocument', 'sendDocument', 'sendPhoto', 'sendDocument']);
  expect(bot.shown.items.at(-1).file.bytes).toEqual(wide);
});

test.concurrent('a deleted topic sends a private message to the chat itself, and refuses that of a group', async (context) => {
  const { bot, platform, direct, group } = await listening(context);
  const send = (place) =>
    platform.send({ ...addressOf(place), threadId: '404' }, { key: 'a', text: 'Hi', replyTo: '9' });
  await failsAs(send(group), 'refused');
  await failsAs(send(direct), 'later');
  await send(direct);
  expect(bot.shown.items).toMatchObject([{ place: direct, replyTo: undefined }]);
});

test.concurrent('a press is answered in private, and an edit takes the buttons away', async (context) => {
  const scene = await listening(context);
  const { bot, platform, ana } = scene;
  const to = addressOf(bot.addThread(scene.group, ''));
  const buttons = { callId: 'c'.repeat(62), approve: 'Yes', deny: 'No' };
  await failsAs(platform.send(to, { key: 'a', text: '?', buttons: { ...buttons, callId: 'c'.repeat(63) } }), 'refused');
  const messageId = await platform.send(to, { key: 'a', text: 'Book it?', buttons });
  for (const button of [0, 1, 2]) bot.press(ana, messageId, button);
  const presses = await scene.heard();
  const press = { address: to, messageId, user: ana, callId: buttons.callId };
  expect(presses).toMatchObject([true, false].map((approve) => ({ ...press, approve })));

  await presses[0].answer(`a${'🦊'.repeat(150)}`);
  expect(bot.acts.items).toEqual([{ type: 'answer', userId: ana.id, text: `a${'🦊'.repeat(99)}` }]);
  await failsAs(presses[0].answer('again'), 'refused');
  for (const _ of [1, 2]) await platform.edit(to, messageId, 'Booked.');
  expect(bot.shown.items).toMatchObject([{ text: 'Booked.', buttons: [] }]);
});

test.concurrent("a reaction is fitted to Telegram's set or refused, and a message is deleted once", async (context) => {
  const { bot, platform, ana, direct } = await listening(context);
  const [to, asked] = [addressOf(direct), bot.write(ana, direct, 'hi')];
  for (const emoji of ['❤️', '👍🏽', null]) await platform.react(to, asked, emoji);
  await failsAs(platform.react(to, asked, '🦊'), 'refused');
  expect(bot.acts.items.map(({ emoji, removed }) => (removed ? '-' : '+') + emoji)).toEqual(['+❤', '-❤', '+👍', '-👍']);

  const id = await platform.send(to, { key: 'a', text: 'Oops' });
  const { message } = bot.kept(id);
  message.date -= 49 * 3600;
  await failsAs(platform.delete(to, id), 'refused');
  message.date += 49 * 3600;
  for (const _ of [1, 2]) await platform.delete(to, id);
  expect(bot.shown.items).toMatchObject([{ deleted: true }]);
});

test.concurrent("each of Telegram's errors has its kind, and none shows the token", async (context) => {
  const { bot, platform, direct, group, telegram } = await listening(context);
  const send = (place, text = 'Hi') => platform.send(addressOf(place), { key: 'a', text }).catch((error) => error);
  bot.limit(direct, 7);
  bot.shutOut(group);
  const errors = [await send(direct), await send(direct, 'a'.repeat(4097)), await send(group), await send({ id: '5' })];
  telegram.intercept = () => botError(502, `No upstream for /bot${bot.token}/sendMessage`);
  errors.push(await send(direct));
  await telegram.stop();
  errors.push(await send(direct));
  expect(errors.map(({ kind }) => kind)).toEqual(['later', 'refused', 'blocked', 'blocked', 'later', 'later']);
  expect(errors[0].retryAfterSeconds).toBeGreaterThan(0);
  expect(errors.map(({ stack }) => stack).join()).not.toContain(bot.secrets[0]);
});
