import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { failureOf } from './failures.ts';

const server = { model: 'm', origin: 'http://models.test', keySetting: 'KEY', secrets: ['secret-key'] };
const failure = (status, body) => failureOf({ status, body }, server);

test.each([
  [429, { message: 'No more.', type: 'insufficient_quota', code: 'credit_balance_exhausted' }],
  [400, { message: 'Billing hard limit has been reached', code: 'billing_hard_limit_reached' }],
  [400, { message: 'You have reached your specified API usage limits.', type: 'invalid_request_error' }],
  [400, { message: 'You have reached your specified workspace API usage limits.' }],
  [429, { message: 'You have reached your monthly spend limit.', type: 'rate_limit_error' }],
  [429, { message: 'No more.', type: 'rate_limit_error', details: { error_code: 'enforced_spend_limit_reached' } }],
  [429, { message: 'Your project has exceeded its monthly spending cap.' }],
  [403, { message: 'Key limit exceeded', code: 403 }],
])('%i %j is model_quota', (status, error) => {
  expect(failure(status, { error })).toMatchObject({ code: 'model_quota', retryable: false });
});

test("Gemini's limit for a minute is a wait, with its reason and delay", () => {
  const details = [{ violations: [{ quotaId: 'InputTokensPerModelPerMinute' }] }, { retryDelay: '2.5s' }];
  expect(failure(429, [{ error: { message: 'You exceeded your current quota', details } }])).toMatchObject({
    code: 'model_rate_limited',
    retryAfterMs: 2500,
    message: expect.stringContaining('exceeded your current quota'),
  });
});

test.each([
  ['the reason'],
  [{ error: 'the reason' }],
  [{ object: 'error', message: 'the reason' }],
  [{ error: 'Bad Request', message: 'the reason' }],
  [{ detail: [{ msg: 'the reason' }] }],
  [[{ error: { message: 'the reason', details: 'odd' } }]],
  [{ error: { message: 'Provider returned error', metadata: { raw: 'the reason' } } }],
])('the reason is found in %j', (body) => {
  expect(failure(400, body).message).toContain('the reason');
});

test.each([[null], [[]], [{}], [{ error: null }], ['']])('%j gives no reason', (body) => {
  expect(failure(400, body).message).toContain('no reason given');
});

test('a printed error holds no key', () => {
  expect(inspect(failure(400, 'Bad header secret-key'), { showHidden: true })).not.toContain('secret-key');
});
