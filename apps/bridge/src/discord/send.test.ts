import { inspect } from 'node:util';
import { voiceNote } from '@kith/testkit';
import { describe, expect, it } from 'vitest';
import { useDiscord } from './bot.fixture.ts';

const scene = useDiscord();
let keys = 0;
const say = (text, more) => ({ key: `key${keys++}`, text, ...more });
const file = (kind, bytes, type) => ({ kind, name: 'file', bytes: new Blob([bytes], { type }) });
const persona = (name, version = '1') => ({
  personaId: name,
  name,
  picture: { version, load: async () => new Blob([`${name} ${version}`], { type: 'image/png' }) },
});
const faces = (bot) => bot.shown.items.map(({ speaker }) => speaker?.picture?.toString());

/** Waits out rate limits, as the core does. */
async function patiently(write) {
  for (;;) {
    try {
      return await write();
    } catch (error) {
      if (error.retryAfterSeconds === undefined) throw error;
      await new Promise((resolve) => setTimeout(resolve, error.retryAfterSeconds * 1000));
    }
  }
}

const MARKUP = [
  '**bold** *it* _it_ __under__ ~~gone~~ ||spoiler|| `code` ```block``` \\* \\',
  '# heading\n## second\n-# subtext\n> quote\n- item\n  * nested\n12. numbered\n>>> rest',
  '[masked](https://example.com/a_b_c) <https://example.com> <t:0:R> <:wave:1> :smile: </roll:2> <id:guide>',
  '@everyone @here <@1> <@!1> <@&2> <#3> https://example.com/<@1> **https://example.com/*x*_y_** steam://a_b_c',
];

describe.concurrent('a message of the bot', () => {
  it('is shown as its own characters, when sent and when edited', async () => {
    const { bot, user, group, adapter } = scene();
    const platform = await adapter();
    const replyTo = bot.write(user, group, 'hi');
    for (const text of MARKUP) await platform.send(group.to, say(text, { replyTo }));
    expect(bot.shown.items).toMatchObject(MARKUP.map((text) => ({ text, effects: [], replyTo })));
    await platform.edit(group.to, bot.shown.items[0].id, MARKUP[3]);
    expect(bot.shown.items[0]).toMatchObject({ text: MARKUP[3], effects: [] });
  });

  it('would show markup and ping without the adapter', async () => {
    const { bot, group } = scene();
    const headers = {
      authorization: `Bot ${bot.token}`,
      'user-agent': 'DiscordBot (a, 1)',
      'content-type': 'application/json',
    };
    const post = (content) =>
      fetch(`${bot.settings.apiUrl}/v10/channels/${group.id}/messages`, {
        method: 'POST',
        headers,
        body: JSON.stringify({ content }),
      });
    for (const text of MARKUP) await post(text);
    expect([...new Set(bot.shown.items.flatMap(({ effects }) => effects))].sort().join(' ')).toBe(
      'bold code emoji heading italic link list mention ping preview quote spoiler strikethrough subtext timestamp underline',
    );
    expect((await post('x'.repeat(2001))).status).toBe(400);
  });

  it('has no markup that appears when Discord strips a character', async () => {
    const { bot, direct, adapter } = scene();
    await (await adapter()).send(direct.to, say('\u202e# a\n\0> b\n1\ud83e. c @\u202eeveryone :smi\0le:'));
    expect(bot.shown.items).toMatchObject([{ text: '# a\n> b\n1. c @everyone :smile:', effects: [] }]);
  });

  it('shows a picture as one, whatever its name', async () => {
    const { bot, group, adapter } = scene();
    const platform = await adapter();
    const send = (name, speaker) =>
      platform.send(group.to, say('', { file: { ...file('photo', 'PNG', 'image/jpeg'), name }, speaker }));
    const ids = [await send('beach'), await send('v1.2', persona('A')), await send('a.JPEG')];
    expect(bot.shown.items.map((shown) => shown.file.kind)).toEqual(['photo', 'photo', 'photo']);
    expect(bot.locate(ids[2]).message.attachments).toMatchObject([{ filename: 'a.JPEG' }]);
  });

  it('keeps a link’s characters', async () => {
    const { bot, direct, adapter } = scene();
    const text = 'See https://example.com/a_b_c?d=*e*~f#g, or (https://example.com/_h_).';
    const id = await (await adapter()).send(direct.to, say(text));
    expect(bot.locate(id).message.content).toBe(text);
  });

  it('fits at the stated length, with all of it escaped and a long name in front', async () => {
    const { bot, group, adapter } = scene();
    const platform = await adapter();
    bot.denied.add('manageWebhooks');
    const text = '*'.repeat(platform.limits.textLength);
    await platform.send(group.to, say(text, { speaker: persona('_'.repeat(200)) }));
    expect(bot.shown.items[0].text).toBe(`${'_'.repeat(80)}: ${text}`);
  });

  it.each(['bot', 'cast'])('is found after its answer was lost, as the %s', async (who) => {
    const { bot, user, group, adapter } = scene();
    const message = say('*o\u200bk*', { speaker: who === 'cast' ? persona('Mira') : undefined });
    const platform = await adapter();
    const earlier = await platform.send(group.to, { ...message, key: 'earlier' });
    const since = Date.parse(bot.locate(earlier).message.timestamp) + 1;
    bot.write(user, group, '\\*ok\\*');
    expect(await platform.findSent(group.to, message, since)).toBeUndefined();
    bot.onSend = (accept) => {
      accept();
      throw new Error('lost');
    };
    await expect(platform.send(group.to, message)).rejects.toMatchObject({ kind: 'later' });
    // Discord may strip a character.
    bot.locate(bot.shown.items[1].id).message.content = '\\*ok\\*';
    expect(await (await adapter()).findSent(group.to, message, since)).toBe(bot.shown.items[1].id);
    expect(bot.shown.items).toHaveLength(2);
  });

  it('shows once when it is sent twice', async () => {
    const { bot, direct, adapter } = scene();
    const message = say('once');
    const id = await (await adapter()).send(direct.to, message);
    expect(await (await adapter()).send(direct.to, message)).toBe(id);
    expect(bot.shown.items).toHaveLength(1);
  });

  it('is sent without what the bot has no permission for', async () => {
    const { bot, user, group, adapter } = scene();
    const platform = await adapter();
    const voice = file('voice', voiceNote('hello'), 'audio/ogg');
    await platform.send(group.to, say('', { file: voice, replyTo: '1' }));
    await platform.send(group.to, say('', { file: file('voice', 'ID3', 'audio/mpeg') }));
    bot.denied.add('sendVoiceMessages').add('readMessageHistory');
    await platform.send(group.to, say('', { file: voice, replyTo: bot.write(user, group, 'hi') }));
    expect(bot.shown.items.map((shown) => shown.file.kind)).toEqual(['voice', 'document', 'document']);
  });

  const photo = (bytes) => ({ file: file('photo', new Uint8Array(bytes), 'image/png') });
  it.each([
    ['closed direct messages', 'blocked', 50007, ({ bot, direct }) => [direct.to, bot.shutOut(direct)]],
    ['a hidden channel', 'blocked', 50001, ({ bot, group }) => [group.to, bot.shutOut(group)]],
    ['a deleted channel', 'blocked', 10003, ({ bot, group }) => [group.to, bot.chats.delete(group.id)]],
    ['no permission to write', 'blocked', 50013, ({ bot, group }) => [group.to, bot.denied.add('sendMessages')]],
    [
      'no permission for files',
      'refused',
      50013,
      ({ bot, group }) => [group.to, bot.denied.add('attachFiles')],
      photo(1),
    ],
    ['a file that is too large', 'refused', 40005, ({ group }) => [group.to], photo(10 * 1024 * 1024 + 1)],
    ['AutoMod', 'refused', 200000, ({ bot, group }) => [group.to, bot.blockedWords.push('secret')]],
  ])('fails on %s as %s', async (_, kind, code, arrange, more) => {
    const here = scene();
    const [to] = arrange(here);
    const error = await (await here.adapter()).send(to, say('secret', more)).catch((failure) => failure);
    expect(error).toMatchObject({ kind, message: expect.stringContaining(`error ${code} `) });
    expect(inspect(error)).not.toContain('secret');
  });

  it('reopens an archived thread, and is shut out of a locked one', async () => {
    const { bot, user, group, adapter } = scene();
    const platform = await adapter();
    const thread = bot.addThread(group, bot.write(user, group, 'start'));
    const to = { ...group.to, threadId: thread.threadId };
    const state = bot.chatAt(thread).channel.thread_metadata;
    state.archived = true;
    const id = await platform.send(to, say('hi'));
    Object.assign(state, { archived: true, locked: true });
    await expect(platform.edit(to, id, 'no')).rejects.toMatchObject({ kind: 'refused' });
    await expect(platform.send(to, say('hi'))).rejects.toMatchObject({ kind: 'blocked' });
  });

  it('makes one try in slowmode, and says how long to wait', async () => {
    const { bot, group, adapter } = scene();
    bot.limit(group, 30);
    const error = await (await adapter()).send(group.to, say('hi')).catch((failure) => failure);
    expect(error.kind).toBe('later');
    expect(error.retryAfterSeconds).toBeGreaterThan(10);
    expect(bot.requests.items.filter((line) => line.startsWith('POST'))).toHaveLength(1);
  });

  it('makes no request for any chat while the bot is over its global limit', async () => {
    const { bot, direct, group, adapter } = scene();
    const platform = await adapter();
    bot.limitedUntil = Date.now() + 30_000;
    for (const { to } of [group, direct]) {
      const error = await platform.send(to, say('hi')).catch((failure) => failure);
      expect(error.kind).toBe('later');
      expect(error.retryAfterSeconds).toBeGreaterThan(10);
    }
    expect(bot.requests.items.filter((line) => line.startsWith('POST'))).toHaveLength(1);
  });

  it('replaces its reaction, and deletes what is gone without an error', async () => {
    const { bot, user, direct, adapter } = scene();
    const platform = await adapter();
    const id = bot.write(user, direct, 'hi');
    for (const emoji of ['👍', '❤️', null]) await platform.react(direct.to, id, emoji);
    expect(bot.acts.items.map(({ emoji, removed }) => (removed ? '-' : '+') + emoji)).toEqual([
      '+👍',
      '-👍',
      '+❤️',
      '-❤️',
    ]);
    await expect(platform.react(direct.to, id, 'x')).rejects.toMatchObject({ kind: 'refused' });
    bot.delete(id);
    await platform.delete(direct.to, id);
  });
});

describe.concurrent('a cast', () => {
  it('speaks in a thread, where another process edits and deletes its message', async () => {
    const { bot, user, group, adapter } = scene();
    const thread = bot.addThread(group, bot.write(user, group, 'start'));
    const to = { ...group.to, threadId: thread.threadId };
    const speaker = persona('Clyde of Discord');
    const id = await (await adapter()).send(to, say(MARKUP[3], { speaker, replyTo: thread.threadId }));
    const [shown] = bot.shown.items;
    expect(shown).toMatchObject({ id, place: thread, text: MARKUP[3], effects: [] });
    expect(shown.speaker.name.replaceAll('\u200a', '')).toBe('Clyde of Discord');
    const next = await adapter();
    await next.send(group.to, say('again', { speaker }));
    await next.edit(to, id, 'changed', speaker);
    await next.delete(to, id);
    expect(shown).toMatchObject({ text: 'changed', deleted: true });
    expect(bot.webhooks.size).toBe(1);
  });

  it('keeps each picture right with more personas than free webhooks', async () => {
    const { bot, group, adapter } = scene();
    const platform = await adapter();
    for (let n = 0; n < 13; n++) bot.addWebhook(group.id, { name: 'Other', application_id: null });
    const speakers = [
      persona('A'),
      persona('B'),
      persona('C'),
      persona('A'),
      persona('A', '2'),
      { personaId: 'D', name: 'D' },
    ];
    for (const speaker of speakers) await patiently(() => platform.send(group.to, say('hi', { speaker })));
    expect(faces(bot)).toEqual(['A 1', 'B 1', 'C 1', 'A 1', 'A 2', undefined]);
    expect([...bot.webhooks.values()].filter(({ name }) => name === 'Other')).toHaveLength(13);
  });

  it('replaces a webhook that was deleted, and speaks without a picture that Discord refuses', async () => {
    const { bot, group, logs, adapter } = scene();
    const platform = await adapter();
    await platform.send(group.to, say('one', { speaker: persona('A') }));
    bot.webhooks.clear();
    await platform.send(group.to, say('two', { speaker: persona('A') }));
    const picture = { version: '1', load: async () => new Blob(['?'], { type: 'image/tiff' }) };
    await platform.send(group.to, say('three', { speaker: { ...persona('B'), picture } }));
    expect(faces(bot)).toEqual(['A 1', 'A 1', undefined]);
    expect(logs.items).toEqual([expect.stringContaining('speaks without')]);
  });

  it('tells no token when a webhook fails', async () => {
    const { bot, group, logs, adapter } = scene();
    bot.limit(group, 30);
    const error = await (await adapter())
      .send(group.to, say('hi', { speaker: persona('A') }))
      .catch((failure) => failure);
    expect([error.kind, bot.secrets.length]).toEqual(['later', 2]);
    for (const secret of bot.secrets) expect(inspect([error, logs.items])).not.toContain(secret);
  });

  it.each([
    ['Manage Webhooks', ({ bot }) => bot.denied.add('manageWebhooks')],
    [
      'no room',
      ({ bot, group }) =>
        Array.from({ length: 15 }, () => bot.addWebhook(group.id, { name: 'Other', application_id: null })),
    ],
  ])('speaks as the bot with a name in front, and logs "%s" once', async (reason, arrange) => {
    const here = scene();
    arrange(here);
    const platform = await here.adapter();
    await platform.send(here.group.to, say('one', { speaker: persona('A') }));
    const id = await platform.send(here.group.to, say('two', { speaker: persona('B') }));
    await platform.edit(here.group.to, id, 'three', persona('B'));
    expect(here.bot.shown.items.map(({ text }) => text)).toEqual(['A: one', 'B: three']);
    expect(here.logs.items).toEqual([expect.stringContaining(reason)]);
  });
});
