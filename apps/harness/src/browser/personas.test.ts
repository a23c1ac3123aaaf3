import { readFileSync } from 'node:fs';
import type { Persona } from '@kith/contracts';
import { latch, Raw, TINY_PNG } from '@kith/testkit';
import { beforeEach, expect, test } from 'vitest';
import { answer, confirm, eventually, press, sees, withConsole } from './visit.ts';

const site = withConsole({ config: () => ({ models: { image: 'custom/painter' } }) });
beforeEach(() => site.kith.model.reset());

test('a persona is created from a seed, with progress', async () => {
  const writing = latch();
  site.kith.model.scripts.profile = () =>
    writing.opened.then(() => ({ biography: 'Noor has forty hives.', facts: [], workday: [], dayOff: [] }));
  const page = await site.open('/personas');
  await press(page, 'New persona');
  await page.getByLabel('Name', { exact: true }).fill('Noor');
  await page.getByLabel('Seed').fill('Noor keeps bees.');
  await page.getByLabel('Time zone').fill('Nowhere');
  await press(page, 'Create');
  await sees(page, 'Time zone: Must be an IANA time zone');
  await page.getByLabel('Time zone').fill('Europe/Lisbon');
  await press(page, 'Create');
  await sees(page, 'Not ready yet');
  await page.reload();
  await sees(page, 'Not ready yet');
  writing.open();
  await sees(page, /^Ready$/);
  await page.getByRole('link', { name: 'Open profile' }).click();
  await sees(page, 'Noor has forty hives.');
});

test('a dropped card becomes a persona', async () => {
  const card = JSON.stringify({ spec: 'chara_card_v2', data: { name: 'Ilse', description: 'Ilse mends clocks.' } });
  const page = await site.open('/personas');
  const dataTransfer = await page.evaluateHandle(
    `{ const transfer = new DataTransfer(); transfer.items.add(new File([${JSON.stringify(card)}], 'ilse.json')); transfer }`,
  );
  await page.getByRole('region', { name: 'Fleet' }).dispatchEvent('drop', { dataTransfer });
  await page.getByLabel('Id', { exact: true }).fill('ilse');
  await press(page, 'Import');
  await sees(page, 'Ilse is created');
  expect((await site.kith.api.get<Persona>('/v1/personas/ilse')).seed).toContain('mends clocks');
});

test('the fleet is searched, paged and filtered by presence, and Back and a reload keep the place', async () => {
  const { api } = site.kith;
  for (let index = 0; index < 26; index++) await api.persona({ id: `crowd-${index}`, displayName: `Crowd ${index}` });
  await api.put('/v1/personas/crowd-25/availability', { mode: 'do_not_disturb', reason: 'baking' });
  const page = await site.open('/personas');
  const searched = page.waitForResponse(/search=crowd/);
  await page.getByRole('searchbox').fill('crowd');
  await searched;
  await sees(page, 'Crowd 23');
  expect(await page.locator('.personas li').count()).toBe(24);
  await press(page, 'Next');
  await sees(page, 'Busy · baking');
  expect(await page.locator('.personas .name').allInnerTexts()).toEqual(['Crowd 24', 'Crowd 25']);

  await page.getByRole('link', { name: 'Crowd 25', exact: true }).click();
  await page.getByRole('heading', { name: 'Crowd 25' }).waitFor();
  for (const comeBack of [() => page.goBack(), () => page.reload()]) {
    await comeBack();
    await sees(page, 'Page 2');
    await eventually(() => page.locator('.personas .name').allInnerTexts()).toEqual(['Crowd 24', 'Crowd 25']);
    expect(await page.getByRole('searchbox').inputValue()).toBe('crowd');
  }

  await page.getByLabel('Presence').selectOption('Busy');
  await eventually(() => page.locator('.personas .name').allInnerTexts()).toEqual(['Crowd 25']);
  await page.getByRole('searchbox').fill('nobody');
  await sees(page, 'No persona matches');

  const second = await site.open('/personas?search=crowd');
  await press(second, 'Next');
  await sees(second, 'Crowd 25');
  for (const id of ['crowd-24', 'crowd-25']) await api.delete(`/v1/personas/${id}`);
  await second.reload();
  await sees(second, 'Nothing more on this page');
});

test('a filter by presence that finds nobody in a large fleet stops, and reads on when asked', async () => {
  const page = await site.open('/personas');
  let requests = 0;
  await page.route(/presence=/, (route) => route.fulfill({ json: { data: [], nextCursor: `c${++requests}` } }));
  await page.getByLabel('Presence').selectOption('Busy');
  await sees(page, 'None so far');
  await press(page, 'Next');
  await sees(page, 'Page 2');
  await sees(page, 'None so far');
  expect(requests).toBeGreaterThan(10);
});

test('a search ignores accents, and each clock says whose it is', async () => {
  const { api } = site.kith;
  const id = await api.persona({ displayName: 'José', timezone: 'America/Sao_Paulo' });
  await api.put(`/v1/personas/${id}/availability`, { mode: 'offline', until: '2099-01-01T07:00:00Z' });
  const page = await site.open('/personas?search=jose');
  expect(await page.locator('.personas li').innerText()).toMatch(/José.*7:00 your time.*\d\d:\d\d in Sao Paulo/s);
});

test("a form that was left open keeps a colleague's changes, and asks when both changed one field", async () => {
  const { api } = site.kith;
  const id = await api.persona();
  const path = `/v1/personas/${id}`;
  const [mine, theirs] = [await site.open(`/personas/${id}/settings`), await site.open(`/personas/${id}/settings`)];
  await mine.getByLabel('Pace').selectOption('human');
  await mine.getByLabel('Language').fill('pt');

  await theirs.getByLabel('Name', { exact: true }).fill('Nina');
  await theirs.getByLabel('Language').fill('de');
  await press(theirs, 'Save');
  await sees(theirs, /^Saved$/);

  await press(mine, 'Save');
  await sees(mine, 'Nothing was saved');
  await sees(mine, /Someone else changed Language while you were editing it, to “de”/);
  expect(await api.get(path)).toMatchObject({ pace: 'instant', locale: 'de' });
  await mine.reload();
  await press(mine, 'Keep mine');
  await press(mine, 'Save');
  await sees(mine, /^Saved$/);
  expect(await api.get(path)).toMatchObject({ pace: 'human', locale: 'pt', displayName: 'Nina' });
});

test('a change that lands between reading and saving is not overwritten', async () => {
  const { api } = site.kith;
  const id = await api.persona();
  const page = await site.open(`/personas/${id}/settings`);
  await page.route(`**/v1/personas/${id}`, async (route) => {
    if (route.request().method() === 'PATCH') await api.patch(`/v1/personas/${id}`, { pace: 'brisk' });
    await route.continue();
  });
  await page.getByLabel('Pace').selectOption('human');
  await press(page, 'Save');
  await sees(page, 'Someone else changed this persona a moment ago.');
  await press(page, 'Take theirs');
  expect(await page.getByLabel('Pace').inputValue()).toBe('brisk');
  expect(await api.get(`/v1/personas/${id}`)).toMatchObject({ pace: 'brisk' });
});

test("a colleague's pause closes the question, and does not turn it into a resume", async () => {
  const { api } = site.kith;
  const id = await api.persona();
  const page = await site.open(`/personas/${id}`);
  await press(page, 'Pause');
  await api.patch(`/v1/personas/${id}`, { paused: true });
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await press(page, 'Resume');
  await sees(page, 'Resume Mina?');
  expect(await api.get(`/v1/personas/${id}`)).toMatchObject({ paused: true });
});

test("a deleted persona's draft is not the next one's", async () => {
  const { api } = site.kith;
  const id = await api.persona();
  const page = await site.open(`/personas/${id}/settings`);
  await page.getByLabel('Memory', { exact: true }).selectOption('off');
  await api.delete(`/v1/personas/${id}`);
  await api.persona({ id });
  await page.reload();
  await page.getByLabel('Name', { exact: true }).fill('Nina');
  await press(page, 'Save');
  await sees(page, /^Saved$/);
  expect(await api.get(`/v1/personas/${id}`)).toMatchObject({ displayName: 'Nina', memory: 'auto' });
});

test('a failed preparation is tried again, and its outcome stays until it is dismissed', async () => {
  const { api, model } = site.kith;
  model.scripts.profile = () => new Raw(400, { error: { message: 'No.' } });
  const page = await site.open(`/personas/${await api.persona()}/settings`);
  await sees(page, 'Preparing failed');
  model.reset();
  await confirm(page, 'Prepare again');
  await page.reload();
  await sees(page, 'The biography is written.');
  await press(page, 'Dismiss');
  await page.getByText('The biography is written.').waitFor({ state: 'detached' });
});

test('the models are edited', async () => {
  const { api } = site.kith;
  const id = await api.persona({ models: { schedule: 'off' } });
  const page = await site.open(`/personas/${id}/settings`);
  await page.getByLabel('Replies').fill('nowhere/model');
  await press(page, 'Save models');
  expect(await page.getByRole('alert').innerText()).toContain('nowhere');
  await page.getByLabel('Replies').fill('custom/large, offline');
  await press(page, 'Save models');
  await sees(page.getByRole('region', { name: 'Models' }), /^Saved$/);
  expect(await api.get(`/v1/personas/${id}`)).toMatchObject({
    models: { conversation: ['custom/large', 'offline'], schedule: 'off' },
  });
});

test('settings are saved, and a persona is deleted', async () => {
  const { api } = site.kith;
  const id = await api.persona();
  const page = await site.open(`/personas/${id}/settings`);
  await page.getByLabel('Pace').selectOption('human');
  await page.getByLabel('Daily token limit').fill('5000');
  await press(page, 'Save');
  await sees(page, /^Saved$/);
  expect(await api.get(`/v1/personas/${id}`)).toMatchObject({ pace: 'human', budget: { tokens: 5000 } });
  await api.say(id, 'hello');
  await press(page, 'Delete persona');
  await sees(page, `Mina (${id}) is deleted with 1 conversation`);
  await answer(page, 'Delete persona');
  await page.getByRole('heading', { name: 'Fleet' }).waitFor();
  expect((await api.raw('GET', `/v1/personas/${id}`)).status).toBe(404);
});

test('a profile image is shown', async () => {
  const { api, model } = site.kith;
  model.scripts.image = () => new Raw(200, { data: [{ b64_json: TINY_PNG }] });
  const page = await site.open(`/personas/${await api.persona({ generateImage: true })}`);
  const width = await page.locator('.avatar img').evaluate((image) => image.decode().then(() => image.naturalWidth));
  expect(width).toBeGreaterThan(0);
});

test('a picture is uploaded, another file is refused, and the persona is saved as a card', async () => {
  const id = await site.kith.api.persona();
  const page = await site.open(`/personas/${id}/settings`);
  const upload = (buffer: Buffer): Promise<void> =>
    page.getByLabel('New picture').setInputFiles({ name: 'me.png', mimeType: 'image/png', buffer });
  await upload(Buffer.from('<svg/>'));
  expect(await page.getByRole('alert').innerText()).toContain('PNG');
  await upload(Buffer.from(TINY_PNG, 'base64'));
  await page.locator('.avatar img').waitFor();
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Export as a card')]);
  expect(download.suggestedFilename()).toBe(`${id}.png`);
  expect(readFileSync(await download.path(), 'latin1')).toContain('ccv3');
});
