import { Hono } from 'hono';
import { expect, test } from 'vitest';
import { corsFor } from './cors.ts';
import { serve } from './serve.fixture.ts';

const ORIGIN = 'https://app.example';

async function ask(origins, method, headers) {
  const app = new Hono().use(corsFor(origins)).all('/', () => new Response('No key', { status: 401 }));
  const response = await fetch(await serve(app), { method, headers });
  const named = [...response.headers].filter(([name]) => /^(access-control-|vary)/.test(name));
  return { status: response.status, ...Object.fromEntries(named) };
}

test.each([ORIGIN, '*'])('with %s allowed, a preflight and an answer name the origin', async (allowed) => {
  const common = {
    'access-control-allow-origin': ORIGIN,
    'access-control-expose-headers':
      'ETag,Retry-After,Kith-Cursor,X-Request-Id,Content-Disposition,Content-Range,Accept-Ranges',
  };
  expect(await ask([allowed], 'GET', { origin: ORIGIN })).toEqual({ ...common, status: 401, vary: 'Origin' });
  expect(await ask([allowed], 'OPTIONS', { origin: ORIGIN })).toEqual({
    ...common,
    status: 204,
    vary: expect.stringMatching(/^Origin/),
    'access-control-allow-methods': 'GET,POST,PUT,PATCH,DELETE',
    'access-control-allow-headers':
      'Authorization,Content-Type,If-Match,Last-Event-ID,MCP-Protocol-Version,Mcp-Method,Mcp-Name,Range,traceparent,tracestate',
    'access-control-max-age': '7200',
  });
});

test.each([{ origin: 'https://other.example' }, {}])(
  'OPTIONS with the headers %j is left to the route',
  async (headers) => {
    expect(await ask([ORIGIN], 'OPTIONS', headers)).toEqual({ status: 401, vary: 'Origin' });
  },
);
