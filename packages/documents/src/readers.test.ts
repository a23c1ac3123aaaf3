import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { BUDGET } from './limits.ts';
import { createReaders } from './readers.ts';

const job = (text: string) => ({ format: 'markdown', bytes: Buffer.from(text) }) as const;
const small = job('Fog.');
const heavy = job('- a\n'.repeat(4_000_000));
const read = { passages: [{ text: 'Fog.' }] };

test('a read that overruns its time is ended', async () => {
  await expect(createReaders({ ...BUDGET, ms: 0 })(heavy)).rejects.toMatchObject({
    code: 'document_too_large',
    message: expect.stringContaining('seconds to read'),
  });
});

test('a read that fills the heap is ended, and the next one gets a new reader', async () => {
  const run = createReaders({ ...BUDGET, memoryMb: 400 });
  await expect(run(heavy)).rejects.toThrow('more than 400 MB of memory');
  expect(await run(small)).toMatchObject(read);
});

test('a PDF whose stream unpacks past the memory limit is ended', async () => {
  const stream = deflateSync(deflateSync(Buffer.alloc(300 << 20, ' '), { level: 1 }));
  const bytes = Buffer.concat([
    Buffer.from(`%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Count 1 /Kids [3 0 R]>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /Contents 4 0 R>> endobj
4 0 obj <</Length ${stream.length} /Filter [/FlateDecode /FlateDecode]>> stream\n`),
    stream,
    Buffer.from('\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF'),
  ]);
  const run = createReaders({ ...BUDGET, memoryMb: 400 });
  await expect(run({ format: 'pdf', bytes })).rejects.toThrow('more than 400 MB of memory');
});

test('a signal ends reads that run and reads that wait, and those behind them go on', async () => {
  const run = createReaders(BUDGET);
  await run(small);
  const [first, second] = [new AbortController(), new AbortController()];
  const running = Promise.allSettled([run(heavy, first.signal), run(heavy, first.signal)]);
  const waiting = run(small, second.signal);
  const behind = Promise.all([run(small), run(small), run(small)]);
  second.abort(new Error('No longer wanted'));
  await expect(waiting).rejects.toThrow('No longer wanted');
  await new Promise(setImmediate);
  first.abort(new Error('Stopping'));
  expect(await running).toMatchObject([{ reason: { message: 'Stopping' } }, { reason: { message: 'Stopping' } }]);
  expect(await behind).toMatchObject([read, read, read]);
});
