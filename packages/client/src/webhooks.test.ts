import { readFileSync } from 'node:fs';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { verifyWebhook, verifyWebhookEvents, WebhookVerificationError } from './index.ts';

// The Python client's tests read the same file.
const { now, secret, cases } = JSON.parse(readFileSync(new URL('signature-vectors.json', import.meta.url), 'utf8'));

beforeAll(() => void vi.setSystemTime(now * 1000));
afterAll(() => void vi.useRealTimers());

test.each(cases)('signature vector: $name', ({ body, headers, valid }) => {
  for (const raw of [body, new TextEncoder().encode(body)]) {
    const verify = () => verifyWebhook(raw, headers, secret);
    const verifyEvents = () => verifyWebhookEvents(raw, headers, secret);
    if (valid) expect([verify(), verifyEvents()]).toEqual([JSON.parse(body), [JSON.parse(body)]]);
    else for (const refused of [verify, verifyEvents]) expect(refused).toThrow(WebhookVerificationError);
  }
});

test('a batch gives its events in order, and is never taken for one event', () => {
  const events = ['evt_2', 'evt_1'].map((id) => ({ id, type: 'example.added', data: {} }));
  const body = JSON.stringify({ id: 'bat_1', events });
  const signature = new Webhook(secret).sign('bat_1', new Date(), body);
  const headers = { 'webhook-id': 'bat_1', 'webhook-timestamp': String(now), 'webhook-signature': signature };
  expect(verifyWebhookEvents(body, headers, secret)).toEqual(events);
  expect(() => verifyWebhook(body, headers, secret)).toThrow('Use verifyWebhookEvents');
});
