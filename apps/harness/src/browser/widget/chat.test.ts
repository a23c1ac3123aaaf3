import { readFileSync } from 'node:fs';
import { BOOKING, say, situationIn, use } from '@kith/fixtures/acting';
import { pngWith, Raw } from '@kith/testkit';
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { someSound } from '../microphone.ts';
import { eventually, press, sees, write } from '../visit.ts';
import { heard, messageWith, shows, textsOn, withHost } from './host.ts';

const host = withHost();

const PHONE = { viewport: { width: 320, height: 640 } };
const MARKUP = '<img src=x onerror=alert(1)> **hi** $& {name}';
const REPLY = 'So that is what you wanted to tell me.';
/** A WAV file of one second: mono, 8 bits, 8 kHz. */
const SILENCE = Buffer.concat([
  Buffer.from('52494646641f000057415645666d74201000000001000100401f0000401f00000100080064617461401f0000', 'hex'),
  Buffer.alloc(8000, 128),
]);
const file = (name, buffer) => ({ name, buffer, mimeType: 'application/octet-stream' });
const focused = (page) => page.evaluate("document.querySelector('kith-chat').shadowRoot.activeElement?.ariaLabel");
const faultsOn = async (page) =>
  (await page.evaluate(`${axe.source}; axe.run()`)).violations.map(({ id, nodes }) => [id, nodes[0].html]);

async function choose(page, text, ...names) {
  for (const name of ['Message options', ...names]) await press(messageWith(page, text), name);
}

async function chatWith(settings = {}) {
  const personaId = await host.kith.api.persona(settings);
  const { id } = await host.kith.api.post('/v1/conversations', { personaId, userId: 'ana' });
  const path = `/v1/conversations/${id}`;
  const tell = (text, more = {}) => host.kith.api.post(`${path}/messages`, { author: 'persona', text, ...more });
  return { persona: `persona="${personaId}"`, personaId, path, tell };
}

test('a greeting, a reply, reactions, quotes, edits and deletions show live, and all text stays text', async () => {
  const { api } = host.kith;
  const { persona, path } = await chatWith({
    displayName: '<b>Noor',
    greetings: ['Welcome.'],
    disclosure: 'message',
    pace: 'brisk',
  });
  const page = await host.open(persona, { colorScheme: 'dark' });
  await messageWith(page, 'Welcome.').waitFor();
  await sees(page.locator('.notice'), /AI/);
  await sees(page.locator('.header'), 'Online');
  host.kith.model.scripts.reply = () => say(REPLY);
  await write(page, MARKUP);
  await page.getByRole('img', { name: '<b>Noor is typing' }).waitFor();
  await eventually(() => textsOn(page)).toContain(REPLY);
  await sees(messageWith(page, MARKUP), /Read$/);
  expect(await page.getByRole('log').textContent()).toBe(`<b>Noor: ${REPLY}`);
  expect(await heard(page, 'message')).toMatchObject([{ author: 'user' }, { author: 'persona', text: REPLY }]);
  await api.patch(path, { pace: 'instant' });
  expect(await messageWith(page, MARKUP).locator('img').count()).toBe(0);

  await choose(page, 'Welcome.', 'React with 👍');
  await page.getByRole('button', { name: '👍', pressed: true }).click();
  await page.locator('.reaction').waitFor({ state: 'detached' });
  await choose(page, 'Welcome.', 'Reply');
  await write(page, 'שלום');
  await sees(messageWith(page, 'שלום').locator('.quote'), 'Welcome.');
  expect(
    await messageWith(page, 'שלום')
      .locator('.text')
      .evaluate((text) => text.matches(':dir(rtl)')),
  ).toBe(true);

  await page.getByRole('textbox').fill('a draft');
  await choose(page, MARKUP, 'Edit');
  await write(page, 'fixed');
  await sees(messageWith(page, 'fixed'), /edited/);
  expect(await page.getByRole('textbox').inputValue()).toBe('a draft');
  await choose(page, 'fixed', 'Delete', 'Delete for good?');
  await messageWith(page, 'fixed').waitFor({ state: 'detached' });

  const greeting = (await api.all(`${path}/messages`)).find(({ text }) => text === 'Welcome.');
  await api.patch(`/v1/messages/${greeting.id}`, { text: 'Hello.' });
  await api.put(`/v1/messages/${greeting.id}/reaction`, { emoji: '🎉' });
  await sees(messageWith(page, 'Hello.'), '🎉');
  expect(await faultsOn(page)).toEqual([]);
  await api.delete(`/v1/messages/${greeting.id}`);
  await sees(messageWith(page, 'שלום'), 'An earlier message');
  await shows(page, ...(await api.all(`${path}/messages`)).map(({ text }) => text));
});

test('earlier messages and new ones keep the reader in place, and only what was seen is marked read', async () => {
  const { api } = host.kith;
  const { persona, path, tell } = await chatWith();
  const texts = Array.from({ length: 60 }, (_, index) => `line ${index}`);
  for (const text of texts) await tell(text);
  const unread = async () => (await api.get(path)).unreadCount;
  const page = await host.open(persona);
  await shows(page, ...texts.slice(10));
  await eventually(unread).toBe(0);

  await page.getByRole('button', { name: 'Show earlier messages' }).scrollIntoViewIfNeeded();
  await page.getByRole('button', { name: 'Go to the newest message' }).waitFor();
  const place = async () => Math.round((await messageWith(page, 'line 10').locator('.bubble').boundingBox()).y / 3);
  const before = await place();
  await press(page, 'Show earlier messages');
  await shows(page, ...texts);
  await tell('new');
  await shows(page, ...texts, 'new');
  expect(Math.abs((await place()) - before)).toBeLessThanOrEqual(1);
  await sees(page.locator('.newest'), '1');
  expect(await unread()).toBe(1);

  await page.evaluate("document.querySelector('main').append(document.querySelector('kith-chat'))");
  expect(Math.abs((await place()) - before)).toBeLessThanOrEqual(1);
  expect(host.tokens).toHaveLength(1);
  await write(page, 'back');
  await eventually(async () => (await messageWith(page, 're: back').boundingBox()).y).toBeLessThan(640);
  await eventually(unread).toBe(0);
});

test('the launcher counts unread messages, and works by keyboard on a small phone in another language', async () => {
  const { persona, path, tell } = await chatWith();
  const texts = JSON.stringify({ send: 'Senden', ai: ' ' });
  const page = await host.open(`${persona} launcher texts='${texts}'`, PHONE);
  await tell('x'.repeat(300));
  await tell('two');
  await page.getByRole('button', { name: 'Open the chat. Unread: 2' }).waitFor();
  expect((await heard(page, 'unread')).at(-1)).toMatchObject({ count: 2 });
  expect((await host.kith.api.get(path)).unreadCount).toBe(2);

  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  expect(await focused(page)).toBe('Message Mina');
  await eventually(async () => (await host.kith.api.get(path)).unreadCount).toBe(0);
  expect(await page.getByRole('dialog').boundingBox()).toEqual({ x: 0, y: 0, ...PHONE.viewport });
  expect(await page.locator('.messages').evaluate((log) => log.scrollWidth)).toBeLessThanOrEqual(320);
  await page.getByRole('button', { name: 'Senden' }).waitFor();
  expect(await faultsOn(page)).toEqual([]);

  await page.evaluate(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync('kith-chat { --kith-bubble: rgb(1, 2, 3) } kith-chat::part(header) { display: none !important }');
    document.adoptedStyleSheets = [sheet];
  });
  expect(await page.locator('.header').getByText('AI', { exact: true }).isVisible()).toBe(true);
  expect(
    await page
      .locator('.other')
      .first()
      .evaluate((bubble) => getComputedStyle(bubble).backgroundColor),
  ).toBe('rgb(1, 2, 3)');

  await page.keyboard.type('ni');
  await page.getByRole('textbox').dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await page.keyboard.press('Shift+Enter');
  expect(await page.getByRole('textbox').inputValue()).toBe('ni\n');
  for (const key of ['Shift+Tab', 'Shift+Tab', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
  await page.locator('.message').first().getByRole('button', { name: 'Reply' }).waitFor();
  await page.keyboard.press('Escape');
  expect(await focused(page)).toBe('Message options');
  await page.keyboard.press('Escape');
  expect(await focused(page)).toBe('Open the chat');
  expect(await page.getByRole('dialog').count()).toBe(0);
});

test('pictures, documents and voice notes go both ways, and an SVG is only ever saved', async () => {
  const { api } = host.kith;
  const { persona, personaId, path, tell } = await chatWith();
  await api.put(`/v1/personas/${personaId}/image`, pngWith());
  const page = await host.open(persona, { ...PHONE, permissions: ['microphone'] });
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>');
  await page.locator('.avatar img').waitFor();
  const shot = await page.screenshot();
  const files = [file('empty.txt', Buffer.alloc(0)), file('shot.png', shot), file('logo.svg', svg)];
  await page.locator('input[type=file]').setInputFiles(files);
  await write(page, 'Look');
  await eventually(() => page.getByAltText('shot.png').evaluate((image) => image.naturalWidth)).toBe(320);
  await sees(page, 'empty.txt was not attached');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save logo.svg')]);
  expect(readFileSync(await download.path())).toEqual(svg);
  expect(await page.locator('.attachment img').count()).toBe(1);

  const { body } = await api.raw('POST', '/v1/files', shot);
  await tell('Mine', { attachments: [{ fileId: body.id, description: 'A harbour' }] });
  await eventually(() => page.getByAltText('A harbour').evaluate((image) => image.naturalWidth)).toBe(320);

  await press(page, 'Record a voice note');
  await sees(page, 'Recording…');
  await someSound(page);
  await press(page, 'Stop recording');
  await page.getByRole('button', { name: /^Remove Voice note/ }).waitFor();
  await press(page, 'Send');
  await eventually(() => page.locator('audio').evaluate((audio) => audio.readyState)).toBeGreaterThan(0);
  const sent = (await api.all(`${path}/messages`)).findLast(({ author }) => author === 'user');
  expect(sent.attachments).toMatchObject([{ type: 'audio' }]);
});

test("a persona's voice note is announced as a recording, comes with its words, and can be played", async () => {
  const words = 'Here is what I wanted to tell you about the harbour and its boats.';
  Object.assign(host.kith.model.scripts, {
    speech: () => new Raw(200, SILENCE, { 'content-type': 'audio/wav' }),
    reply: () => ({ ...say(words), voiceNote: true }),
  });
  const page = await host.open((await chatWith({ media: { voice: true }, pace: 'brisk' })).persona);
  await write(page, 'Tell me aloud');
  await page.getByRole('img', { name: 'Mina is recording a voice note' }).waitFor();
  await messageWith(page, words).getByRole('button', { name: 'Save Voice note' }).waitFor();
  await eventually(() => page.locator('audio').evaluate((audio) => audio.duration)).toBe(1);
});

test('a confirmation shows the real arguments, outlasts a reload, and is confirmed or declined', async () => {
  const { api, model, receiver } = host.kith;
  const { persona, personaId } = await chatWith();
  const action = { description: 'Books.', parameters: BOOKING, url: receiver.url, approval: 'user' };
  receiver.secret = (await api.put(`/v1/personas/${personaId}/actions/book`, action)).secret;
  const answers = [use('book', { people: 12 }), say('For two?'), say('Done.'), use('book', { people: 3 })];
  model.scripts.reply = (call) => answers.shift() ?? say(situationIn(call).yourActions ? 'Noted.' : 'Hm.');
  const page = await host.open(persona);
  const card = page.getByRole('group', { name: 'Please confirm: book' });
  const statuses = async () => (await api.all(`/v1/action-calls?personaId=${personaId}`)).map(({ status }) => status);
  await write(page, 'a table');
  await card.waitFor();
  await messageWith(page, 'For two?').waitFor();
  await page.reload();
  await eventually(() => card.locator('dt, dd').allTextContents()).toEqual(['people', '12']);
  await press(card, 'Confirm');
  await messageWith(page, 'Done.').waitFor();
  await write(page, 'another');
  await sees(card, '3');
  await press(card, 'Decline');
  await card.waitFor({ state: 'detached' });
  expect(await statuses()).toEqual(['denied', 'succeeded']);
});

test('a room names each speaker, marks the personas as AI, and closes to a user who is dismissed', async () => {
  const { api } = host.kith;
  const personaIds = [await api.persona({ displayName: 'Marta' }), await api.persona({ displayName: 'Oswin' })];
  await api.post('/v1/rooms', { id: 'inn', name: 'The Inn', personaIds, respond: 'mentioned' });
  await api.put('/v1/rooms/inn/users/ana');
  const page = await host.open('room="inn" user-name="Ana"');
  await api.post('/v1/rooms/inn/messages', { userId: 'bo', userName: 'Bo', text: 'evening' });
  await shows(page, 'evening');
  await write(page, 'Oswin, any boats?');
  await eventually(() => page.locator('.speaker').allTextContents()).toEqual(['Bo', 'You', 'OswinAI']);
  expect((await api.all('/v1/rooms/inn/messages'))[1]).toMatchObject({ userId: 'ana', name: 'Ana' });
  await choose(page, 'Oswin, any boats?');
  await choose(page, 'evening');
  expect(await page.getByRole('button', { name: 'Edit' }).count()).toBe(0);
  await api.delete('/v1/rooms/inn/users/ana');
  await write(page, 'hello?');
  await sees(page, 'This chat does not exist, or is not open to you.');
  expect(await textsOn(page)).toEqual([]);
});

test("a helpline's and an operator's addresses are links, and a hand-off is told, on a right-to-left page", async () => {
  const { persona, personaId, tell } = await chatWith();
  const page = await host.open(`${persona} dir="rtl"`);
  await write(page, 'I want to kill myself https://user.example');
  await sees(page, 're: I want');
  await tell('See https://persona.example');
  await host.kith.api.put(`/v1/personas/${personaId}/actions/hand_off`, {});
  host.kith.model.scripts.reply = (call) => (situationIn(call).yourActions ? say('Hold on.') : use('hand_off'));
  await write(page, 'a person, please');
  await sees(page, 'A person will take over this chat.');
  await tell('Write to us (https://team.example/a?b=1).', { author: 'operator' });
  await sees(page, 'Write to us');
  expect(await page.getByRole('link').evaluateAll((links) => links.map(({ href }) => href))).toEqual([
    'https://findahelpline.com/',
    'https://team.example/a?b=1',
  ]);
  const startsOnTheLeft = (node) => {
    const range = new Range();
    range.setStart(node.firstChild, 0);
    range.setEnd(node.firstChild, 1);
    return Math.abs(range.getBoundingClientRect().left - node.getBoundingClientRect().left) < 1;
  };
  expect(await page.locator('.mine .meta').first().evaluate(startsOnTheLeft)).toBe(true);
});

test('a deferred reply and a failed one say so, also after a reload', async () => {
  const { api, model } = host.kith;
  const { persona, path } = await chatWith();
  await api.put(`${path}/availability`, { mode: 'offline', until: new Date(Date.now() + 3_600_000).toISOString() });
  const page = await host.open(persona);
  await sees(page.locator('.header'), 'Away');
  await write(page, 'one');
  await sees(page, /Mina is away until \w+ \d+:\d\d/);
  model.scripts.reply = () => new Raw(401, { error: { message: 'Bad key.' } });
  await api.delete(`${path}/availability`);
  await sees(page, 'The reply failed.');
  await page.reload();
  await sees(page, 'The reply failed.');
});
