import { setTimeout as sleep } from 'node:timers/promises';
import type { Document } from '@kith/contracts';
import type { Session } from '../session.ts';
import { type Change, documentsOf, fail } from './plan.ts';

/** The documents are read again this often. They are polled, since no event tells of progress. */
const POLL_MS = 500;

/** After this long without progress, the user is told what may be wrong. */
const HINT_MS = 15_000;

const WORKER = 'Check that `kith start` or `kith worker memory` is running';

const isProcessing = ({ action, document }: Change): boolean =>
  ['create', 'update', 'unchanged'].includes(action) && document?.status === 'processing';

/** Records a document's latest state in its change. It gives a line to show if that state is new. */
function advance(change: Change, latest: Document | undefined): string | undefined {
  const before = change.document;
  change.document = latest ?? null;
  if (!latest) fail(change, 'Someone deleted it before it was ready.');
  else if (latest.sha256 !== before?.sha256) fail(change, 'Someone uploaded another file under its name.');
  else if (latest.failure) fail(change, latest.failure.detail);
  else if (latest.status === 'ready') return `${change.name}: ready`;
  else return latest.progress === before.progress ? undefined : `${change.name}: ${Math.floor(100 * latest.progress)}%`;
  return `${change.name}: failed`;
}

/** Waits until each upload is ready or has failed. Those that remain fail once none has moved for `timeout` seconds. */
export async function waitForAll(
  { kith, note }: Session,
  id: string,
  changes: Change[],
  timeout: number,
): Promise<void> {
  let [movedAt, hasHinted] = [performance.now(), false];
  for (let waiting = changes.filter(isProcessing); waiting.length > 0; waiting = waiting.filter(isProcessing)) {
    await sleep(POLL_MS);
    const latest = await documentsOf(kith, id);
    const lines = waiting.flatMap((change) => advance(change, latest?.get(change.name)) ?? []);
    for (const line of lines) note(line);
    if (lines.length > 0) movedAt = performance.now();
    const stillMs = performance.now() - movedAt;
    if (stillMs > timeout * 1000) {
      const detail = `It is uploaded, but no worker has made progress for ${timeout} s. ${WORKER}, and sync again.`;
      for (const change of waiting) fail(change, detail);
    } else if (stillMs > HINT_MS && !hasHinted) {
      note(`No document has made progress for ${HINT_MS / 1000} s. ${WORKER}. Still waiting...`);
      hasHinted = true;
    }
  }
}
