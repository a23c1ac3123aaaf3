import { createOutbound } from '@kith/runtime';
import { LocalServer, Raw } from '@kith/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { download } from './download.ts';

test('each hop of a redirect is guarded', async () => {
  const paths = [];
  const server = await new LocalServer(({ path }) => {
    paths.push(path);
    return new Raw(302, '', { location: `http://inner.test:${server.port}/inner` });
  }).start();
  // Only the first name gets an address that is allowed.
  const outbound = createOutbound(['127.0.0.1'], async (name) =>
    name === 'outer.test' ? [{ address: '127.0.0.1', family: 4 }] : [{ address: '::1', family: 6 }],
  );
  onTestFinished(() => Promise.all([server.stop(), outbound.close()]));
  const result = await download(outbound, `http://outer.test:${server.port}/outer`, {}, undefined);
  expect([paths, result]).toEqual([
    ['/outer'],
    { code: 'unreachable', detail: expect.stringContaining('private address') },
  ]);
});
