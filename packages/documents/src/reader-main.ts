// A reader's process runs this file twice: a worker thread parses, and the main thread stays free to watch it.
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { type Job, type Outcome, readFormat } from './formats/index.ts';
import { OUT_OF_MEMORY_EXIT } from './limits.ts';

export type Answer = { outcome: Outcome; memoryMb: number } | { failure: string };

const WATCH_EVERY_MS = 50;

const memoryMb = (): number => process.memoryUsage.rss() / 1_048_576;
const answer = (message: Answer): unknown => process.send?.(message);

function watch(script: string, maxMemoryMb: number): void {
  // The heap's limit makes V8 collect in time. It does not count buffers, such as a PDF's unpacked streams.
  const thread = new Worker(script, { resourceLimits: { maxOldGenerationSizeMb: maxMemoryMb * 0.75 } });
  setInterval(() => memoryMb() > maxMemoryMb && process.exit(OUT_OF_MEMORY_EXIT), WATCH_EVERY_MS);
  thread.on('message', (outcome: Outcome) => answer({ outcome, memoryMb: memoryMb() }));
  thread.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'ERR_WORKER_OUT_OF_MEMORY') process.exit(OUT_OF_MEMORY_EXIT);
    answer({ failure: String(error) });
  });
  process.on('message', (job) => thread.postMessage(job));
  // A reader never outlives Kith, even if Kith is killed.
  process.on('disconnect', () => process.exit());
  if (!process.connected) process.exit();
}

if (isMainThread) watch(process.argv[1] as string, Number(process.argv[2]));
else parentPort?.on('message', async (job: Job) => parentPort?.postMessage(await readFormat(job)));
