import type { Day, Memory, Outlook, Persona } from '@kith/contracts';
import { latch, Raw, TINY_PNG } from '@kith/testkit';
import { beforeEach, expect, test } from 'vitest';
import { confirm, press, sees, withConsole } from './visit.ts';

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
  await sees(page, 'Must be an IANA time zone');
  await page.getByLabel('Time zone').fill('Europe/Lisbon');
  await press(page, 'Create');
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

test('the fleet is searched and paged, and says who is doing what', async () => {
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
  await page.getByRole('searchbox').fill('nobody');
  await sees(page, 'No persona matches');
});

test('a day is edited and reset, and an override is added and cleared', async () => {
  const { api } = site.kith;
  const id = await api.persona({ routine: [{ start: '23:00', end: '07:00', activity: 'sleep' }] });
  const page = await site.open(`/personas/${id}/schedule`);
  await press(page, 'Edit day');
  await press(page, 'Add block');
  const block = page.getByRole('group', { name: 'Block 2' });
  await block.getByLabel('Activity').selectOption('study');
  await block.getByLabel('Title').fill('Evening class');
  await press(page, 'Save day');
  await sees(page, /^Edited$/);
  expect((await api.all<Day>(`/v1/personas/${id}/schedule`))[0]?.blocks).toMatchObject([
    { start: '19:00', end: '20:00', title: 'Evening class', mode: 'do_not_disturb' },
    { start: '23:00', end: '07:00', activity: 'sleep' },
  ]);
  await confirm(page, 'Reset day');
  await sees(page, /^Usual routine$/);

  await page.getByLabel('Presence').selectOption('offline');
  await page.getByLabel('Reason').fill('dentist');
  await press(page, 'Add override');
  await sees(page, 'until cleared · manual');
  expect((await api.get<Outlook>(`/v1/personas/${id}/availability`)).current.reason).toBe('dentist');
  await press(page, 'Clear all');
  await sees(page, 'An override beats the schedule');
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
  await confirm(page, 'Delete persona');
  await page.getByRole('heading', { name: 'Fleet' }).waitFor();
  expect((await api.raw('GET', `/v1/personas/${id}`)).status).toBe(404);
});

test("a user's memories are added, superseded, searched and forgotten", async () => {
  const { api, model } = site.kith;
  const id = await api.persona();
  const { conversationId } = await api.say(id, 'I moved to Porto.');
  const page = await site.open(`/personas/${id}/conversations`);
  await page.getByRole('region', { name: 'Conversations' }).getByRole('link', { name: 'Memories' }).click();
  await page.getByLabel('New fact').fill('Ana keeps a tortoise.');
  await press(page, 'Remember');
  await sees(page, 'Ana keeps a tortoise.');
  await api.post(`/v1/conversations/${conversationId}/memories`, {
    text: 'Ana lives in Oslo.',
    at: '2020-01-01T00:00:00Z',
  });

  model.scripts.memory_extraction = ({ prompt }) => {
    const idOf = (words: string): string | undefined =>
      prompt
        .split('\n')
        .find((line) => line.includes(words))
        ?.match(/"id":"(\w+)"/)?.[1];
    return { facts: [{ text: 'Ana moved to Porto.', sources: [idOf('Porto')], supersedes: idOf('Oslo') }] };
  };
  await press(page, 'Learn from the chat now');
  await sees(page, 'now: Ana moved to Porto.');
  expect(await page.locator('s').innerText()).toBe('Ana lives in Oslo.');

  await page.getByRole('searchbox').fill('tortoise');
  await page.locator('s').waitFor({ state: 'detached' });
  await page.getByRole('listitem').filter({ hasText: 'tortoise' }).getByRole('button', { name: 'Forget' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Forget' }).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  const left = await api.all<Memory>(`/v1/conversations/${conversationId}/memories`);
  expect(left.map(({ text }) => text)).toEqual(['Ana moved to Porto.']);
});

test('a profile image is shown', async () => {
  const { api, model } = site.kith;
  model.scripts.image = () => new Raw(200, { data: [{ b64_json: TINY_PNG }] });
  const page = await site.open(`/personas/${await api.persona({ generateImage: true })}`);
  const width = await page.locator('.avatar img').evaluate((image) => image.decode().then(() => image.naturalWidth));
  expect(width).toBeGreaterThan(0);
});
