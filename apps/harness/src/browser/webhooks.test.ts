import type { Delivery, Webhook } from '@kith/contracts';
import { freePort, Raw } from '@kith/testkit';
import { expect, test } from 'vitest';
import { answer, confirm, eventually, press, rowWith, sees, withConsole } from './visit.ts';

const site = withConsole();

test('a webhook is added and tested, shows its attempts, and is replayed', async () => {
  const { receiver } = site.kith;
  const page = await site.open('/operations/webhooks');
  await page.getByLabel('URL').fill(receiver.url);
  await page.getByText('Events', { exact: true }).click();
  await page.getByLabel('A reply failed').check();
  await page.getByLabel('Send in batches').check();
  await press(page, 'Add endpoint');
  receiver.secret = await page.getByLabel('Signing secret').inputValue();
  await press(page, 'Close');
  await page.mouse.move(0, 0);
  await page.getByRole('link', { name: receiver.url }).click();
  await press(page, 'Send a test');
  await rowWith(page, 'Delivered').getByText('1 attempt').click();
  await sees(page, 'HTTP 204');
  await sees(page, String(receiver.requests.items[0]?.headers['webhook-id']));
  await sees(page, 'In batches');
  expect(await confirm(page, 'Replay')).toContain('has had it once already');
  const [first, second] = await receiver.requests.until((requests) => (requests.length >= 2 ? requests : undefined));
  expect(second?.event.id).toBe(first?.event.id);
});

test('the URL, events and personas of a failing endpoint are edited', async () => {
  const { api, receiver } = site.kith;
  const personaId = await api.persona({ displayName: 'Ilse' });
  const id = await api.subscribe(receiver, { url: `http://127.0.0.1:${await freePort()}/`, events: ['image.ready'] });
  const page = await site.open(`/operations/webhooks/${id}`);
  await press(page, 'Send a test');
  await sees(page, 'Nothing is listening at this address');

  await press(page, 'Edit');
  await page.getByLabel('URL').fill(receiver.url);
  await page.getByText('Events', { exact: true }).click();
  await page.getByLabel('image.failed').check();
  await page.getByLabel('Ilse').check();
  await press(page, 'Save endpoint');
  expect(await answer(page, 'Save endpoint')).toContain(`Send events to ${receiver.url}?`);
  await sees(page, /^Active$/);
  expect(await api.get<Webhook>(`/v1/webhooks/${id}`)).toMatchObject({
    url: receiver.url,
    events: ['image.ready', 'image.failed'],
    personaIds: [personaId],
  });

  await press(page, 'Edit');
  await page.getByLabel('Ilse').uncheck();
  await page.getByLabel('Send in batches').check();
  await press(page, 'Save endpoint');
  expect(await answer(page, 'Save endpoint')).toMatch(/it gets every persona's events.*a batch of events/);
  await eventually(() => api.get<Webhook>(`/v1/webhooks/${id}`)).toMatchObject({ personaIds: null, batched: true });
});

test('disabling asks first and says what it ends, waiting deliveries are tried now, and an error does not stay', async () => {
  const { api, receiver } = site.kith;
  const personaId = await api.persona();
  const id = await api.subscribe(receiver, { events: ['message.sent'], personaIds: [personaId] });
  const deliveries = (): Promise<Delivery[]> => api.all(`/v1/webhooks/${id}/deliveries`);
  receiver.respond = () => new Raw(503, 'Later', { 'retry-after': '3000' });
  await api.say(personaId, 'hello');
  await eventually(deliveries).toMatchObject([{ status: 'pending', attemptCount: 1 }]);

  const page = await site.open(`/operations/webhooks/${id}`);
  await press(page, 'Disable');
  expect(await answer(page, 'Cancel')).toContain('gives up on what waits now (1 delivery)');
  receiver.respond = () => new Raw(200, '');
  await confirm(page, 'Try now');
  await eventually(deliveries).toMatchObject([{ status: 'delivered' }]);

  await confirm(page, 'Disable');
  await press(page, 'Send a test');
  expect(await answer(page, 'Close')).toMatch(/This endpoint is disabled\. Enable it first\.$/);
  await confirm(page, 'Enable');
  await sees(page, /^Active$/);
  expect(await page.getByRole('alert').count()).toBe(0);
});
