import { botError, latch, NEVER, Raw } from '@kith/testkit';
import { expect, test } from 'vitest';
import { useBridged } from './bridged.ts';

const bridged = useBridged();
const sees = (bot, user, text) => bot.shown.find((shown) => shown.chatId === user && shown.text === text);
const callsOf = (method) => bridged.telegram.calls.items.filter((call) => call.method === method);
const replyWith = (...messages) => {
  bridged.installation.model.scripts.reply = () => ({ messages });
};
const eventOf = ({ personaId }, type) =>
  bridged.installation.receiver.events.find((event) => event.type === type && event.data.personaId === personaId);

test('a burst gets one reply of three bubbles, and a kill in the middle loses and repeats nothing', async () => {
  const { api, model, receiver } = bridged.installation;
  const bot = await bridged.addBot({ pace: 'brisk', style: { speed: 4 }, disclosure: 'message' });
  await api.patch(`/v1/personas/${bot.personaId}`, { paused: true });
  replyWith('One.', 'Two.', 'Three.');
  const ids = ['so', 'about', 'tonight'].map((text) => String(bot.write(7, text)));
  // The second bubble never reaches Telegram, and the bridge dies waiting.
  const stuck = latch();
  bridged.telegram.intercept = (method, answer) => {
    if (method !== 'sendMessage' || !bot.textsTo(7).includes('One.')) return answer();
    stuck.open();
    return NEVER;
  };
  await bridged.start();
  // The pause keeps the burst together, however long its messages take to arrive.
  await bot.confirmed.until((confirmed) => confirmed.length === 3);
  await api.patch(`/v1/personas/${bot.personaId}`, { paused: false });
  await stuck.opened;
  await bridged.child.end('SIGKILL');
  await eventOf(bot, 'turn.completed');
  expect(model.named('reply').map(({ pending }) => pending)).toEqual([['so', 'about', 'tonight']]);

  replyWith('Back.');
  ids.push(String(bot.write(7, 'still there?')));
  bridged.telegram.intercept = (_, answer) => answer();
  await bridged.start();
  await sees(bot, 7, 'Back.');

  expect(bot.textsTo(7)).toEqual([expect.stringContaining('an AI character'), 'One.', 'Two.', 'Three.', 'Back.']);
  const { messages, userName } = await bridged.conversationOf(bot, 7);
  expect([userName, messages.filter(({ author }) => author === 'user').map(({ clientId }) => clientId)]).toEqual([
    'User 7',
    ids,
  ]);
  expect(callsOf('sendMessage').filter(({ status }) => status !== 200)).toEqual([]);
  await receiver.events.find(({ data }) => data.text === 'Back.');
  expect(receiver.events.items.filter(({ type }) => type === 'message.received')).toHaveLength(4);
});

test('an update is not confirmed while Kith is down, and one that is handed over twice is answered once', async () => {
  const { installation } = bridged;
  const bot = await bridged.addBot();
  const child = await bridged.start();
  await installation.end('SIGKILL');
  bot.write(7, 'hello');
  await child.line(/Cannot reach Kith/);
  expect(bot.updates).toHaveLength(1);

  const [update] = bot.updates;
  await installation.start();
  await Promise.all([sees(bot, 7, 're: hello'), bot.confirmed.find(Boolean)]);
  await child.end('SIGTERM');
  expect([await child.exited, bot.updates]).toEqual([0, []]);
  bot.updates.push(update);
  bot.write(7, 'again');
  await bridged.start();
  await sees(bot, 7, 're: again');
  expect(bot.textsTo(7)).toEqual(['re: hello', 're: again']);
});

test('a bubble shows twice only if the bridge dies between Telegram taking it and its record; a SIGTERM waits that out', async () => {
  const bot = await bridged.addBot();
  for (const [user, signal, times] of [
    [1, 'SIGKILL', 2],
    [2, 'SIGTERM', 1],
  ]) {
    const gate = latch();
    bridged.telegram.intercept = (method, answer) =>
      method === 'sendMessage' ? answer().then((raw) => gate.opened.then(() => raw)) : answer();
    const child = await bridged.start();
    bot.write(user, 'a');
    await sees(bot, user, 're: a');
    child.signal(signal);
    await (signal === 'SIGTERM' ? child.line(/Stopping/) : child.exited);
    gate.open();
    await child.exited;
    await bridged.start();
    bot.write(user, 'b');
    await sees(bot, user, 're: b');
    expect(bot.textsTo(user).filter((text) => text === 're: a')).toHaveLength(times);
    await bridged.child.end('SIGTERM');
  }
});

test('two bots and forty users stay apart, and no other user of the persona is written to', async () => {
  const bots = [await bridged.addBot(), await bridged.addBot()];
  await bridged.start();
  for (const userId of ['7', 'telegram:-100'])
    await bridged.installation.api.say(bots[0].personaId, 'from the web', { userId });
  const users = Array.from({ length: 40 }, (_, at) => at + 1);
  for (const user of users) bots[0].write(user, `first ${user}`);
  bots[1].write(7, 'second');
  await Promise.all([bots[0].shown.until((shown) => shown.length === 40), sees(bots[1], 7, 're: second')]);
  expect(users.map((user) => bots[0].textsTo(user))).toEqual(users.map((user) => [`re: first ${user}`]));
  expect(bots[1].shown.items).toHaveLength(1);
});

test('a 429 and an outage hold up only their own chat, which keeps its order', async () => {
  const bot = await bridged.addBot();
  replyWith('One.', 'Two.');
  const faults = [
    botError(429, 'Too Many Requests: retry after 2', { retry_after: 2 }),
    new Raw(502, '<html>Bad Gateway</html>'),
    new Raw(502, { message: 'Bad Gateway' }),
  ];
  const tried = [];
  const other = latch();
  bridged.telegram.intercept = (method, answer, body) => {
    if (method !== 'sendMessage' || body.chat_id !== '1') return answer();
    tried.push(performance.now());
    return faults.shift() ?? other.opened.then(answer);
  };
  const child = await bridged.start();
  bot.write(1, 'hi');
  await child.line(/answered 429/);
  bot.write(2, 'hi');
  await sees(bot, 2, 'Two.');
  other.open();
  await sees(bot, 1, 'Two.');
  expect([bot.textsTo(1), tried[1] - tried[0] >= 1990]).toEqual([['One.', 'Two.'], true]);
  expect(child.output).not.toMatch(/secret-part|One\./);
});

test('markup stays text, and a long message goes in parts', async () => {
  const bot = await bridged.addBot({ style: { bubbles: 'message' } });
  // As code, the markup is still there after the reply is cleaned.
  const [markup, long] = ['`<b>hi</b> *a* [x](https://x.example)` `_`', 'word 👩‍👩‍👧 '.repeat(700).trim()];
  replyWith(markup, long);
  await bridged.start();
  bot.write(7, 'hi');
  await bot.shown.until((shown) => shown.length === 4);
  expect(callsOf('sendMessage')[0].body).toEqual({
    chat_id: '7',
    text: markup,
    link_preview_options: { is_disabled: true },
  });
  expect(bot.textsTo(7).slice(1).join(' ')).toBe(long);
});

test('photos, stickers and voice notes arrive as attachments; groups, bots and notices do not arrive', async () => {
  const bot = await bridged.addBot({ disclosure: 'message' });
  const file = (id) => ({ file_id: id, file_unique_id: id });
  bot.write(7, '/start');
  bot.write(7, { photo: [file('small'), file('large')], caption: 'look' });
  bot.write(7, { sticker: { ...file('s'), emoji: '😂' } });
  bot.write(7, { pinned_message: {} });
  const paragraph = (...text) => ({ type: 'paragraph', text });
  bot.write(7, {
    rich_message: {
      blocks: [
        paragraph('a ', { type: 'bold', text: 'b' }),
        { type: 'list', items: [{ label: '1', blocks: [paragraph('c')] }] },
      ],
    },
  });
  bot.write(7, { text: 'in a group', chat: { id: -5, type: 'group' } });
  bot.write(7, { text: 'beep', from: { id: 9, is_bot: true, first_name: 'Bot' } });
  bot.push({ edited_message: { message_id: 1, text: 'edited' } });
  const last = String(bot.write(7, { voice: { ...file('v'), duration: 7 } }));
  await bridged.start();
  await bridged.installation.receiver.events.find(
    ({ data }) => data.personaId === bot.personaId && data.clientId === last,
  );

  const { messages } = await bridged.conversationOf(bot, 7);
  expect(messages.filter(({ author }) => author === 'user')).toMatchObject([
    { text: '/start' },
    { text: 'look', attachments: [{ type: 'photo' }], metadata: { telegram: { fileId: 'large' } } },
    { text: '', attachments: [{ type: 'sticker', description: 'A sticker 😂' }] },
    { text: 'a b\nc' },
    { attachments: [{ type: 'voice', description: expect.stringContaining('7 seconds') }] },
  ]);
  expect(messages[1].text).toContain('KI-Figur');
  expect(JSON.stringify(messages)).not.toContain('secret-part');
});

test('a blocked bot marks its bubbles undelivered and stops openers, whether a send or an update tells it', async () => {
  const bot = await bridged.addBot({ openers: true });
  await bridged.start();
  bot.blockedBy.add(1);
  replyWith('One.', 'Two.');
  bot.write(1, 'hi');
  bot.write(2, 'hi');
  await sees(bot, 2, 'Two.');
  bot.block(2);
  await bridged.telegram.calls.until(() => callsOf('sendMessage').filter(({ status }) => status === 403).length === 2);
  // A chat's events go in order, and so do a user's updates.
  bot.blockedBy.clear();
  replyWith('Later.');
  for (const user of [1, 2]) bot.write(user, 'back');
  await Promise.all([sees(bot, 1, 'Later.'), sees(bot, 2, 'Later.')]);

  const [first, second] = await Promise.all([1, 2].map((user) => bridged.conversationOf(bot, user)));
  expect([first.openers, second.openers]).toEqual([false, false]);
  expect(first.messages.filter(({ author }) => author === 'persona').map(({ status }) => status)).toEqual([
    'undelivered',
    'undelivered',
    'sent',
  ]);
});

test("a persona's new bot starts from now, its ids do not clash with the old one's, and a bound chat key will do", async () => {
  const { api } = bridged.installation;
  const old = await bridged.addBot();
  await bridged.start();
  old.write(7, '/start');
  await sees(old, 7, 're: /start');
  await bridged.child.end('SIGTERM');
  const { id } = await bridged.conversationOf(old, 7);
  await api.post(`/v1/conversations/${id}/messages`, { author: 'operator', text: 'for the old bot' });

  const bot = bridged.telegram.addBot();
  bridged.bots[0].token = bot.token;
  await bridged.start({
    KITH_API_KEY: (await api.post('/v1/keys', { role: 'chat', personaIds: [old.personaId] })).key,
  });
  bot.write(7, '/start');
  await bot.shown.find(Boolean);
  expect(bot.textsTo(7)).toEqual(['re: /start']);
});

test('a user who has been erased gets no bubble that was waiting', async () => {
  const bot = await bridged.addBot();
  replyWith('One.', 'Two.');
  const gate = latch();
  bridged.telegram.intercept = (method, answer, { chat_id }) =>
    method === 'sendMessage' && chat_id === '31' ? answer().then((raw) => gate.opened.then(() => raw)) : answer();
  await bridged.start();
  bot.write(31, 'hi');
  await Promise.all([sees(bot, 31, 'One.'), eventOf(bot, 'turn.completed')]);
  await bridged.installation.api.delete('/v1/users/telegram:31');
  gate.open();
  // This user's second bubble is due after the erased one's would have been.
  bot.write(32, 'hi');
  await sees(bot, 32, 'Two.');
  expect(bot.textsTo(31)).toEqual(['One.']);
});

test('a bot that is refused stops alone, and with none left the bridge ends and names each cause', async () => {
  const bot = await bridged.addBot();
  bridged.bots.push(
    { personaId: 'nobody', token: bridged.telegram.addBot().token },
    { personaId: await bridged.installation.api.persona(), token: '3:secret-part' },
  );
  const child = await bridged.start();
  bot.write(7, 'hi');
  await sees(bot, 7, 're: hi');
  bridged.telegram.bots.clear();
  bot.write(7, 'revoked');
  expect(await child.exited).toBe(1);
  expect(child.output).toMatch(
    /No bot can run:\n.*401: Unauthorized. Check the token.\n.*no persona with the id "nobody".*\n.*401/,
  );
  expect(child.output).not.toContain('secret-part');
});
