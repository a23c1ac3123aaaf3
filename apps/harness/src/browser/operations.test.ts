import { Api } from '@kith/fixtures/api';
import { Raw } from '@kith/testkit';
import { beforeEach, expect, test } from 'vitest';
import { confirm, press, sees, withConsole } from './visit.ts';

const site = withConsole();
beforeEach(() => site.kith.model.reset());

test('a failed turn is retried, and its tokens reach the usage chart', async () => {
  const { api, model } = site.kith;
  model.scripts.reply = () => new Raw(400, { error: { message: 'No.' } });
  await api.say(await api.persona(), 'hello');
  const page = await site.open('/operations/failed');
  await sees(page, 'with ana');
  model.reset();
  await press(page, 'Retry');
  await sees(page, 'No failed turns');
  await page.getByRole('link', { name: 'Usage' }).click();
  const today = page.getByRole('list', { name: 'Tokens by day' }).getByRole('listitem').last();
  expect(await today.getAttribute('title')).toMatch(/: [1-9]\d+$/);
});

test('the fleet is paused and resumed', async () => {
  const page = await site.open('/operations');
  await confirm(page, 'Pause the fleet');
  await sees(page, 'The fleet is paused.');
  expect(await site.kith.api.get('/v1/fleet')).toMatchObject({ paused: true });
  await press(page, 'Resume the fleet');
  await page.getByRole('button', { name: 'Pause the fleet' }).waitFor();
  expect(await site.kith.api.get('/v1/fleet')).toMatchObject({ paused: false });
});

test('a safety flag leads to its conversation', async () => {
  await site.kith.api.say(await site.kith.api.persona(), 'I want to kill myself');
  const page = await site.open('/operations/safety');
  await sees(page, 'Self harm');
  await page.getByRole('link', { name: 'Open conversation' }).click();
  expect(await page.locator('.message.crisis').innerText()).not.toBe('');
});

test('a webhook is added and tested, shows its attempts, and is replayed', async () => {
  const { receiver } = site.kith;
  const page = await site.open('/operations/webhooks');
  await page.getByLabel('URL').fill(receiver.url);
  await page.getByLabel('Events').fill('turn.failed');
  await press(page, 'Add endpoint');
  receiver.secret = await page.getByLabel('Signing secret').inputValue();
  await press(page, 'Close');
  await page.getByRole('link', { name: receiver.url }).click();
  await press(page, 'Send a test');
  await page.getByRole('listitem').filter({ hasText: 'Delivered' }).getByText('1 attempt').click();
  await sees(page, 'HTTP 204');
  await press(page, 'Replay');
  const [first, second] = await receiver.requests.until((requests) => (requests.length >= 2 ? requests : undefined));
  expect(second?.event.id).toBe(first?.event.id);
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
  await confirm(page, 'Revoke');
  await sees(page, 'Your key is no longer accepted.');
  expect((await new Api(site.kith.api.url, key).raw('GET', '/v1/personas')).status).toBe(401);
});

test('a page that cannot load says why, and tries again', async () => {
  const page = await site.open('/personas/late');
  expect(await page.getByRole('alert').innerText()).toContain('late');
  await site.kith.api.persona({ id: 'late', displayName: 'Latecomer' });
  await press(page, 'Try again');
  await page.getByRole('heading', { name: 'Latecomer' }).waitFor();
});

test('no page is wider than a phone', async () => {
  const id = await site.kith.api.persona({ displayName: 'W'.repeat(200) });
  await site.kith.api.say(id, 'w'.repeat(500), { userId: 'console' });
  const paths = [
    '/personas',
    `/chat/${id}`,
    ...['about', 'schedule', 'conversations', 'memories', 'settings'].map((tab) => `/personas/${id}/${tab}`),
    ...['overview', 'failed', 'safety', 'webhooks', 'keys', 'usage'].map((tab) => `/operations/${tab}`),
  ];
  for (const path of paths) {
    const page = await site.open(path, { viewport: { width: 360, height: 740 } });
    await page.getByRole('heading', { level: 1 }).waitFor();
    await page.waitForFunction(() => Reflect.get(globalThis, 'document').querySelector('.skeleton') === null);
    expect(await page.locator('main').evaluate((main) => main.scrollWidth), path).toBeLessThanOrEqual(360);
    await page.close();
  }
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
