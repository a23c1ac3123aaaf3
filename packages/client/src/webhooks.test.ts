import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { verifyWebhook, WebhookVerificationError } from './index.ts';

// The Python client's tests read the same file.
const { now, secret, cases } = JSON.parse(readFileSync(new URL('signature-vectors.json', import.meta.url), 'utf8'));

beforeAll(() => void vi.setSystemTime(now * 1000));
afterAll(() => void vi.useRealTimers());

test.each(cases)('signature vector: $name', ({ body, headers, valid }) => {
  for (const raw of [body, new TextEncoder().encode(body)]) {
    const verify = () => verifyWebhook(raw, headers, secret);
    if (valid) expect(verify()).toEqual(JSON.parse(body));
    else expect(verify).toThrow(WebhookVerificationError);
  }
});
