import type { Page } from '@kith/contracts';
import { useState } from 'react';
import { type Load, useLoad } from './use-load.ts';

export interface Pages<T> extends Load<Page<T>> {
  number: number;
  previous: (() => void) | undefined;
  next: (() => void) | undefined;
}

const PAGE_SIZE = 24;

/** Loads one page of a list at a time, so that a long list costs no more than a short one. */
export function usePages<T>(
  subject: string,
  read: (page: { limit: number; cursor: string | undefined }) => Promise<Page<T>>,
  everyMs?: number,
): Pages<T> {
  const [trail, setTrail] = useState<{ subject: string; cursors: string[] }>({ subject, cursors: [] });
  if (trail.subject !== subject) setTrail({ subject, cursors: [] });
  const cursors = trail.subject === subject ? trail.cursors : [];
  const cursor = cursors.at(-1);
  const load = useLoad(JSON.stringify([subject, cursor]), () => read({ limit: PAGE_SIZE, cursor }), everyMs);
  const after = load.data?.nextCursor;
  return {
    ...load,
    number: cursors.length + 1,
    previous: cursor ? () => setTrail({ subject, cursors: cursors.slice(0, -1) }) : undefined,
    next: after ? () => setTrail({ subject, cursors: [...cursors, after] }) : undefined,
  };
}
