import { useCallback, useEffect, useRef, useState } from 'react';
import { report } from './gateway.ts';

export interface Load<T> {
  data?: T | undefined;
  error?: string | undefined;
  /** Loads the data again, and keeps showing the old data meanwhile. */
  reload(): Promise<void>;
}

/** Reads from the gateway whenever `subject` changes, and every `everyMs` while the tab is visible. */
export function useLoad<T>(subject: string, read: () => Promise<T>, everyMs?: number): Load<T> {
  const [state, setState] = useState<{ subject: string; data?: T | undefined; error?: string }>({ subject });
  const latest = useRef({ subject, read });
  latest.current = { subject, read };
  const order = useRef({ asked: 0, shown: 0 });

  const reload = useCallback(async (): Promise<void> => {
    if (latest.current.subject !== subject) return;
    const mine = ++order.current.asked;
    const result = await latest.current.read().then(
      (data) => ({ data }),
      (error: unknown) => ({ error: report(error) }),
    );
    // Answers can arrive out of order, so one that is older than the one on screen is dropped.
    if (mine < order.current.shown) return;
    order.current.shown = mine;
    setState((before) => ({ subject, data: before.subject === subject ? before.data : undefined, ...result }));
  }, [subject]);

  useEffect(() => void reload(), [reload]);
  useEffect(() => {
    if (!everyMs) return;
    const timer = setInterval(() => document.hidden || reload(), everyMs);
    return () => clearInterval(timer);
  }, [reload, everyMs]);

  return state.subject === subject ? { data: state.data, error: state.error, reload } : { reload };
}
