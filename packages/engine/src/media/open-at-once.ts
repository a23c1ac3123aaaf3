// Bounds the files that a process has in memory. Each kind has its own share, so that pictures never hold up a voice note.
import { LIMITS, SECOND } from '@kith/contracts';
import type { FileKind } from '@kith/core';
import type { Engine } from '../engine.ts';
import { NotNow } from '../models/slots.ts';

const MOST_BYTES = 2 * LIMITS.mediaBytes;

/** Each kind may take this share of a worker's jobs, so that the three leave most of them to recall. */
const SHARE_OF_JOBS = 1 / 8;

const opened = new WeakMap<Engine, Set<{ kind: FileKind; size: number }>>();

/** Runs `work` on a file if there is room for it. Otherwise its step comes back shortly, and holds no job meanwhile. */
export async function withRoomFor<T>(engine: Engine, kind: FileKind, size: number, work: () => Promise<T>): Promise<T> {
  const open = opened.get(engine) ?? new Set();
  opened.set(engine, open);
  const others = [...open].filter((file) => file.kind === kind);
  const bytes = others.reduce((sum, file) => sum + file.size, size);
  if (others.length >= engine.config.concurrency * SHARE_OF_JOBS || bytes > MOST_BYTES) throw new NotNow(SECOND);
  const file = { kind, size };
  open.add(file);
  return work().finally(() => open.delete(file));
}
