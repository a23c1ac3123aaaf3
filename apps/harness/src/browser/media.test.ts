import type { Conversation } from '@kith/contracts';
import type { Page } from 'playwright-core';
import { beforeEach, expect, test } from 'vitest';
import { someSound } from './microphone.ts';
import { answer, confirm, eventually, press, sees, withConsole, write } from './visit.ts';

const site = withConsole();
beforeEach(() => site.kith.model.reset());

const PHONE = { viewport: { width: 360, height: 900 } };
const SVG = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"><circle r="4"/></svg>');

const file = (name: string, buffer: Buffer) => ({ name, buffer, mimeType: 'application/octet-stream' });
const menuOf = (page: Page, author: string): Promise<void> => press(page.locator(`.message.${author}`), 'More');
const unreadIn = async (personaId: string, userId: string): Promise<number> =>
  (await site.kith.api.post<Conversation>('/v1/conversations', { personaId, userId })).unreadCount;

test('files and a voice note are sent and shown at the width of a phone, and an SVG is never drawn', async () => {
  const page = await site.open(`/chat/${await site.kith.api.persona()}`, { ...PHONE, permissions: ['microphone'] });
  const picker = page.locator('input[type=file]');
  await picker.setInputFiles([
    file('empty.txt', Buffer.alloc(0)),
    file('shot.png', await page.screenshot()),
    file('logo.svg', SVG),
  ]);
  await sees(page, 'empty.txt was not attached');
  await sees(page, 'Attached: logo.svg');
  await write(page, 'Look');
  await eventually(() => page.getByAltText('shot.png').evaluate((img: HTMLImageElement) => img.naturalWidth)).toBe(360);
  await sees(page, 'Save logo.svg');
  expect(await page.locator('.attachments img').count()).toBe(1);

  await press(page, 'Record a voice note');
  await sees(page, 'Recording.');
  await someSound(page);
  await press(page, 'Stop recording');
  await sees(page, 'Attached: voice-note');
  await press(page, 'Send');
  await eventually(() => page.locator('audio').evaluate((audio: HTMLAudioElement) => audio.readyState)).toBeGreaterThan(
    0,
  );
  await sees(page, 'No model is set for this kind of file');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test('a microphone that is refused says so', async () => {
  const page = await site.open(`/chat/${await site.kith.api.persona()}`, { permissions: [] });
  const devTools = await page.context().newCDPSession(page);
  const { browserContextId } = (await devTools.send('Target.getTargetInfo')).targetInfo;
  await devTools.send('Browser.setPermission', {
    permission: { name: 'microphone' },
    setting: 'denied',
    browserContextId,
  });
  await press(page, 'Record a voice note');
  await sees(page, 'The microphone is blocked');
});

test.each(['chat', 'rooms'])(
  'under /%s a reply is regenerated, reacted to and quoted, and a line is edited and deleted',
  async (kind) => {
    const { api, model } = site.kith;
    const id = await api.persona();
    if (kind === 'rooms') await api.post('/v1/rooms', { id, personaIds: [id], respond: 'all' });
    const page = await site.open(`/${kind}/${id}`, PHONE);
    await write(page, 'I live in Prto');
    await page.locator('.message.persona .more').waitFor();
    model.scripts.reply = () => ({ messages: ['Lovely town.'] });
    await menuOf(page, 'persona');
    await press(page, 'Regenerate');
    await page.getByLabel('Instruction').fill('Praise the town');
    await press(page, 'Regenerate');
    await sees(page, 'Lovely town.');
    expect(model.named('reply').at(-1)?.prompt).toContain('Praise the town');

    await menuOf(page, 'persona');
    await press(page, '👍');
    await page.getByRole('img', { name: /👍 from/ }).waitFor();
    await menuOf(page, 'user');
    await press(page, 'Edit');
    await page.getByLabel('Text', { exact: true }).fill('I live in Porto');
    await answer(page, 'Save');
    await sees(page, 'Edited');
    await menuOf(page, 'persona');
    await answer(page, 'Take back 👍');
    expect(await page.getByRole('img', { name: /👍/ }).count()).toBe(0);

    await menuOf(page, 'persona');
    await answer(page, 'Reply');
    await sees(page, 'Replying to');
    await write(page, 'It is');
    await sees(page, /In reply to.*Lovely town/);
    await menuOf(page, 'user');
    await confirm(page, 'Delete');
    await page.getByText('It is', { exact: true }).waitFor({ state: 'detached' });
  },
);

test("only the operator's own chat is marked read, and a read key gets no buttons", async () => {
  const { api } = site.kith;
  const personaId = await api.persona();
  const { id } = await api.post<Conversation>('/v1/conversations', { personaId, userId: 'u' });
  const page = await site.open(`/conversations/${id}`);
  await write(page, 'Are you there?');
  await page.getByRole('button', { name: 'More' }).waitFor();
  const own = await site.open(`/chat/${personaId}`);
  await write(own, 'Hi');
  await sees(own, 're: Hi');
  await eventually(() => unreadIn(personaId, 'console')).toBe(0);
  await sees(await site.open(`/personas/${personaId}/conversations`), /\d unread/);
  expect(await unreadIn(personaId, 'u')).toBeGreaterThan(0);

  const reader = await site.open(`/conversations/${id}`, { role: 'read' });
  await sees(reader, 'Are you there?');
  expect(await reader.getByRole('button', { name: /More|Attach|Record/ }).count()).toBe(0);
});

test("a persona's media are set, and its gallery is filled and emptied", async () => {
  const id = await site.kith.api.persona();
  const page = await site.open(`/personas/${id}/settings`, PHONE);
  await page.getByLabel('Sends pictures').selectOption('gallery');
  await press(page, 'Save media');
  await eventually(() => site.kith.api.get(`/v1/personas/${id}`)).toMatchObject({ media: { pictures: 'gallery' } });
  await press(page, 'Add a picture');
  const dialog = page.getByRole('dialog');
  await dialog.locator('[type=file]').setInputFiles(file('shot.png', await page.screenshot()));
  await dialog.getByLabel('Name').fill('desk');
  await dialog.getByLabel('Description').fill('My desk');
  await answer(page, 'Add');
  await page.locator('.gallery img').waitFor();
  await confirm(page, 'Remove', page.locator('.gallery'));
  expect(await site.kith.api.get(`/v1/personas/${id}/gallery`)).toEqual({ data: [], nextCursor: null });
});
