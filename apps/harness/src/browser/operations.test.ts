import type { Key, TurnSummary } from '@kith/contracts';
import { Api } from '@kith/fixtures/api';
import { Raw } from '@kith/testkit';
import { beforeEach, expect, test } from 'vitest';
import { confirm, eventually, press, rowWith, sees, withConsole } from './visit.ts';

const site = withConsole();
beforeEach(() => site.kith.model.reset());

test('only unanswered failures are listed, one or all are retried, and their tokens reach the usage chart', async () => {
  const { api, model } = site.kith;
  const id = await api.persona();
  model.scripts.reply = () => new Raw(401, { error: { message: 'No.' } });
  for (const userId of ['ana', 'bo', 'cy', 'di']) await api.say(id, 'hello', { userId });
  await eventually(() => api.all<TurnSummary>('/v1/turns?state=failed')).toHaveLength(4);
  model.reset();
  await api.say(id, 'again', { userId: 'di' });

  const page = await site.open('/operations/failed');
  await sees(page, "The model's provider refused the key");
  expect(await page.getByRole('listitem').count()).toBe(3);
  expect(await page.getByText('with di').count()).toBe(0);
  expect(await confirm(page, 'Retry', rowWith(page, 'with ana'))).toContain('Retry the reply to ana?');
  await press(page, 'Retry all');
  await sees(page, 'The model is asked again for 2 failed replies');
  await press(page.getByRole('dialog'), 'Retry all');
  await page.mouse.move(0, 0);
  await sees(page, 'No failed replies');
  await page.reload();
  await sees(page, 'Started 2 replies again.');
  await eventually(() => api.all<TurnSummary>('/v1/turns?state=completed')).toHaveLength(4);

  await page.getByLabel('Show').selectOption('all');
  await sees(rowWith(page, 'with di'), 'A later reply took over');
  expect(await page.getByRole('button', { name: /^Retry/ }).count()).toBe(0);

  await page.getByRole('link', { name: 'Usage' }).click();
  const today = page.getByRole('list', { name: 'Tokens by day' }).getByRole('listitem').last();
  expect(await today.getAttribute('title')).toMatch(/: [1-9]\d+$/);
  await sees(page.locator('.figures'), 'No price set');
});

test('a safety flag has an excerpt, leads to its message, and is marked handled', async () => {
  const { api } = site.kith;
  const { conversationId } = await api.say(await api.persona(), 'I want to kill myself');
  for (let index = 0; index < 60; index++)
    await api.post(`/v1/conversations/${conversationId}/messages`, { author: 'operator', text: `later ${index}` });
  const page = await site.open('/operations');
  await page.getByRole('link', { name: 'Review flags' }).click();
  await sees(rowWith(page, 'Self-harm'), 'I want to kill myself');
  await page.getByRole('link', { name: 'Open message' }).click();
  const message = page.locator('.message[aria-current]');
  expect(await message.innerText()).toContain('I want to kill myself');
  expect((await message.boundingBox())?.y).toBeGreaterThan(0);
  expect(await page.locator('.message.crisis').innerText()).not.toBe('');

  await page.goBack();
  await press(page, 'Mark handled');
  await page.mouse.move(0, 0);
  await sees(page, 'No open flags');
  await page.getByLabel('Show').selectOption('Handled');
  await sees(page, 'Handled by the first admin key');
  expect(await api.get('/v1/fleet')).toMatchObject({ unhandledFlags: 0 });
});

test("a key's personas are picked, and one that was deleted is pointed out", async () => {
  const { api } = site.kith;
  await api.persona({ id: 'p-7', displayName: 'Zoë' });
  const page = await site.open('/operations/keys');
  await page.getByLabel('Name').fill('Shop');
  await page.getByLabel('Find a persona').fill('no-such-id');
  await sees(page, 'No persona matches.');
  await page.getByLabel('Find a persona').fill('zoe');
  await page.getByLabel('Zoë (p-7)').check();
  await api.delete('/v1/personas/p-7');
  await press(page, 'Create key');
  await sees(page, 'The persona p-7 has been deleted.');
  await api.persona({ id: 'p-7' });
  await press(page, 'Create key');
  await press(page, 'Close');
  const [key] = await api.all<Key>('/v1/keys');
  expect(key).toMatchObject({ name: 'Shop', personaIds: ['p-7'] });

  await api.delete('/v1/personas/p-7');
  await page.reload();
  await sees(page, 'p-7 (no such persona)');
  expect(await confirm(page, 'Revoke')).toContain('Revoke “Shop”?');
});

test('a key is made, and a console that loses its key asks for another', async () => {
  const page = await site.open('/operations/keys');
  await page.getByLabel('Name').fill('Night shift');
  await page.getByLabel('Role').selectOption('admin');
  await press(page, 'Create key');
  const key = await page.getByLabel('Secret key').inputValue();
  await press(page, 'Close');
  await press(page, 'Sign out');
  await page.getByLabel('API key').fill(key);
  await press(page, 'Sign in');
  expect(await confirm(page, 'Revoke')).toContain('You are signed in with it.');
  await sees(page, 'Your key is no longer accepted.');
  expect((await new Api(site.kith.api.url, key).raw('GET', '/v1/personas')).status).toBe(401);
});

test('a page that cannot load says why, and recovers', async () => {
  const page = await site.open('/personas/late');
  expect(await page.getByRole('alert').innerText()).toContain('late');
  await site.kith.api.persona({ id: 'late', displayName: 'Latecomer' });
  await page.getByRole('heading', { name: 'Latecomer' }).waitFor();
});

test("the theme follows the system's until the other is chosen, and the choice lasts", async () => {
  const page = await site.open('/operations', { colorScheme: 'dark' });
  const background = (): Promise<string> => page.evaluate('getComputedStyle(document.body).backgroundColor');
  await sees(page, 'Backlog');
  const dark = await background();
  await press(page, 'Theme');
  const light = await background();
  expect(light).not.toBe(dark);
  await page.reload();
  await sees(page, 'Backlog');
  expect(await background()).toBe(light);
});
