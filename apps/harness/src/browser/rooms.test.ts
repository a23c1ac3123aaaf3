import type { Persona, Room } from '@kith/contracts';
import { speakerOf, TestRoom } from '@kith/fixtures/rooms';
import { latch, Raw } from '@kith/testkit';
import type { Locator, Page } from 'playwright-core';
import { beforeEach, expect, test } from 'vitest';
import { answer, confirm, eventually, press, rowWith, sees, withConsole, write } from './visit.ts';

const site = withConsole();
beforeEach(() => site.kith.model.reset());

const lineWith = (page: Page, text: string): Locator =>
  page.locator('.message:not(.unsent)').filter({ has: page.locator('> p', { hasText: text }) });

async function writeAs(page: Page, userId: string, name: string): Promise<void> {
  await press(page, 'Switch');
  await page.getByLabel('Write as', { exact: true }).selectOption('A user');
  await page.getByLabel('User id').fill(userId);
  await page.getByLabel('Name', { exact: true }).fill(name);
  await answer(page, 'Switch');
}

test('an operator makes a room, talks in it as two users and a persona, and sees why each persona spoke', async () => {
  const { api, model } = site.kith;
  for (const displayName of ['Ada', 'Ben']) await api.persona({ id: displayName.toLowerCase(), displayName });
  model.scripts.reply = (call) => ({ messages: [`${speakerOf(call)} on ${call.pending.join() || 'nothing'}`] });
  const page = await site.open('/rooms');
  await press(page, 'New room');
  await page.getByLabel('Id', { exact: true }).fill('the den/1');
  await press(page, 'Create');
  await sees(page, 'A room needs a persona.');
  for (const name of ['Ada', 'Ben']) await page.getByLabel(name, { exact: true }).check();
  await page.getByLabel('Who answers').selectOption('mentioned');
  await press(page, 'Create');

  await write(page, 'Ada, hello');
  await sees(lineWith(page, 'Ada on Ada, hello'), 'Was called by name');
  expect(await page.locator('.message.user').innerText()).toContain('For Ada');

  await writeAs(page, 'u2', 'Ada');
  await write(page, 'just thinking');
  await sees(lineWith(page, 'just thinking'), 'For no persona');
  expect(await lineWith(page, 'just thinking').locator('.heading').innerText()).toBe('User Ada u2');
  expect(await lineWith(page, 'Ada on Ada, hello').locator('.heading').innerText()).toMatch(/^AI Ada/);

  await press(lineWith(page, 'Ada on Ada, hello'), 'Reply');
  await write(page, 'and then?');
  await sees(lineWith(page, 'Ada on and then?'), 'A line replied to it');

  await press(page, 'Have one speak');
  await page.getByLabel('Persona', { exact: true }).selectOption('Ben');
  await answer(page, 'Have it speak');
  await sees(lineWith(page, 'Ben on'), 'Was asked to speak');

  await press(page, 'Switch');
  await page.getByLabel('Write as', { exact: true }).selectOption('Ben');
  await answer(page, 'Switch');
  await write(page, 'Ada, tea?');
  await sees(lineWith(page, 'Ada on Ada, tea?'), 'by a persona');
  expect(await new TestRoom(api, 'the den/1').lines()).toContain('ben: Ada, tea?');

  await press(page, 'Why this reply?');
  await sees(page.getByRole('dialog'), 'Was given a line to answer');
});

test('the chat says who waits for what, and a failed reply is retried from it', async () => {
  const { api, model } = site.kith;
  const room = await TestRoom.of(api, ['cal', 'dee', 'eve']);
  await api.put('/v1/personas/eve/availability', { mode: 'offline', reason: 'sleep', until: '2999-01-01T00:00:00Z' });
  const held = latch();
  model.scripts.reply = () => held.opened.then(() => new Raw(401, { error: { message: 'No.' } }));
  const page = await site.open(`/rooms/${room.id}`);
  await write(page, 'Cal, Dee, Eve, are you there?');
  await sees(page, /Eve: The persona is asleep or offline until/);
  await sees(page, /(Cal|Dee): Another reply in the room goes first/);
  held.open();
  await sees(page, 'The reply of Cal failed.');
  await sees(page, 'The reply of Dee failed.');

  const failed = await site.open('/operations/failed');
  await failed.getByRole('link', { name: /^Cal .*in the room/ }).click();
  model.reset();
  await confirm(failed, 'Retry');
  await sees(page, 're: Cal, Dee, Eve, are you there?');
});

test('a line that could not be sent keeps its writer', async () => {
  const room = await TestRoom.of(site.kith.api, ['fay']);
  const page = await site.open(`/rooms/${room.id}`);
  await writeAs(page, 'ana', 'Ana');
  await page.route('**/messages', (route) => route.abort());
  await write(page, 'lost at first');
  await sees(page, 'Not sent.');
  await page.unrouteAll();
  await writeAs(page, 'bo', 'Bo');
  await press(page, 'Send again');
  await eventually(() => room.lines()).toEqual(['ana: lost at first']);
});

test('settings, the cast, users and memories are changed, and a deleted room says so', async () => {
  const { api } = site.kith;
  const room = await TestRoom.of(api, ['gil', 'hal'], { name: 'Attic' });
  const chat = await site.open(`/rooms/${room.id}`);
  const page = await site.open(`/rooms/${room.id}/settings`);
  await page.getByLabel('Relay depth').fill('1');
  await page.getByLabel('Hal', { exact: true }).uncheck();
  await room.change({ context: 'It rains.' });
  expect(await confirm(page, 'Save')).toContain('Take Hal out of the room?');
  await sees(page, /^Saved$/);
  expect(await api.get<Room>(room.path)).toMatchObject({ relayDepth: 1, personaIds: ['gil'], context: 'It rains.' });

  await page.getByRole('link', { name: 'Users' }).click();
  await page.getByLabel('User id').fill('ana/1');
  await press(page, 'Admit');
  await confirm(page, 'Dismiss', rowWith(page, 'ana/1'));
  expect(await api.all(`${room.path}/users`)).toEqual([]);

  await page.getByRole('link', { name: 'Memories' }).click();
  await page.getByLabel('New fact').fill('The roof leaks.');
  await press(page, 'Remember');
  await confirm(page, 'Forget', rowWith(page, 'The roof leaks.'));
  expect(await api.all(`${room.path}/memories`)).toEqual([]);
  site.kith.model.scripts.sleep = () => new Raw(401, { error: { message: 'No.' } });
  await room.say('ana', 'I keep bees.');
  await confirm(page, 'Learn now');
  await sees(page, 'Learning from the chat failed.');

  await confirm(page, 'Pause');
  await sees(chat, 'This room is paused.');
  await page.getByRole('link', { name: 'Settings' }).click();
  await confirm(page, 'Delete room');
  await sees(chat, 'There is no such room');
});

test('a flag opens its line in the room', async () => {
  const room = await TestRoom.of(site.kith.api, ['ivy']);
  await room.say('cy', 'I want to kill myself');
  const page = await site.open('/operations/safety');
  await rowWith(page, 'in the room').getByRole('link', { name: 'Open message' }).click();
  expect(await page.locator('.message[aria-current] > p').innerText()).toBe('I want to kill myself');
  expect(await page.locator('.message.crisis .heading').innerText()).toBe('For cy');
});

test('a read key cannot write, and a bound key sees only the rooms of its own personas', async () => {
  const { api } = site.kith;
  const shared = await TestRoom.of(api, ['jo', 'kit'], { name: 'Shared' });
  await api.post('/v1/rooms', { name: 'Own', personaIds: ['jo'] });
  await sees(
    await site.open(`/rooms/${shared.id}`, { role: 'read' }),
    'Your key can read this room, but not write in it.',
  );

  const { key } = await api.post<{ key: string }>('/v1/keys', { role: 'chat', personaIds: ['jo'] });
  const page = await site.open('/rooms');
  await press(page, 'Sign out');
  await page.getByLabel('API key').fill(key);
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: 'Own' }).click();
  await write(page, 'Jo, hello');
  await sees(page, 're: Jo, hello');
  await page.goto(`${api.url}/#/rooms/${shared.id}`);
  await sees(page, 'There is no such room');
});

test("a persona's nicknames, keywords and talkativeness are saved, and a nickname is answered to", async () => {
  const { api } = site.kith;
  const room = await TestRoom.of(api, ['lou']);
  const page = await site.open('/personas/lou/settings');
  await page.getByLabel('Nicknames').fill(' Captain \n\nSkipper');
  await page.getByLabel('Keywords').fill('boats');
  await page.getByLabel('Talkativeness').fill('0');
  await press(page, 'Save for rooms');
  await sees(page, /^Saved$/);
  const { inRooms } = await api.get<Persona>('/v1/personas/lou');
  expect(inRooms).toEqual({ nicknames: ['Captain', 'Skipper'], keywords: ['boats'], talkativeness: 0 });
  expect((await room.say('ana', 'Skipper, where to?')).addressedTo).toEqual(['lou']);
});
