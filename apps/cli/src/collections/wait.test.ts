// The world runs a step only when a test lets it, so until then it is a Kith with no worker.
import { KithClient } from '@kith/client';
import { TEST_KEY } from '@kith/fixtures/api';
import { ROOT } from '@kith/fixtures/kith';
import { useWorld } from '@kith/fixtures/world';
import { expect, test } from 'vitest';
import type { Session } from '../session.ts';
import { sync } from './sync.ts';

const world = useWorld();
const LESSONS = `${ROOT}examples/knowledge/astronomy/lessons`;

/** Makes a session that keeps its notes, and calls `onRequest` before each of its requests. */
function sessionWith(onRequest: (method: string) => unknown = () => {}): Session & { notes: string[] } {
  const notes: string[] = [];
  const kith = new KithClient({
    url: world.api.url,
    apiKey: TEST_KEY,
    async fetch(url, request) {
      await onRequest(request?.method ?? '');
      return fetch(url, request);
    },
  });
  return { kith, json: false, print: () => {}, note: (text) => void notes.push(text), notes };
}

test('with no worker, sync says so, and the next run waits for the same uploads', async () => {
  await expect(sync(sessionWith(), LESSONS, { timeout: 0.1 })).rejects.toThrow(
    /moon\.md: It is uploaded, but no worker has made progress.*kith worker memory.*\nplanets\.md: /,
  );
  const methods: string[] = [];
  const session = sessionWith((method) => methods.push(method) === 2 && world.pass());
  await sync(session, LESSONS, { timeout: 600 });
  expect([methods.includes('PUT'), session.notes]).toEqual([false, ['moon.md: ready', 'planets.md: ready']]);
});

test('an upload that someone else replaces or deletes is not reported as ready', async () => {
  const path = '/v1/collections/shared/documents';
  const methods: string[] = [];
  const session = sessionWith(async (method) => {
    if (methods.at(-1) === 'PUT' && method === 'GET') {
      await world.api.put(`${path}/moon.md`, 'Something else.');
      await world.api.delete(`${path}/planets.md`);
      await world.pass();
    }
    methods.push(method);
  });
  await expect(sync(session, LESSONS, { id: 'shared', timeout: 600 })).rejects.toThrow(
    /moon\.md: Someone uploaded another file.*\nplanets\.md: Someone deleted it/,
  );
});
