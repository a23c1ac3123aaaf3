import { expect, test } from 'vitest';
import { tracedOutbound } from './outbound.ts';

const CONTEXT = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;

test.each([
  ["a tool's call", { method: 'POST' }, CONTEXT],
  ['a web search', { method: 'POST', isConfigured: true }, undefined],
  ['a calendar', { method: 'GET' }, undefined],
])('the traceparent of %s', async (_, request, expected) => {
  const tracer = { span: (_start, work) => work({ context: CONTEXT, set() {} }) };
  const outbound = tracedOutbound({ open: async ({ headers }) => ({ status: 200, headers }) }, tracer);
  const { headers } = await outbound.open({ url: 'http://127.0.0.1/', headers: {}, ...request });
  expect(headers.traceparent).toBe(expected);
});
