import { useState } from 'react';
import { report } from './gateway.ts';

export interface Action {
  busy: boolean;
  error: string | undefined;
  /** Resolves to whether the work succeeded. */
  run(work: () => unknown): Promise<boolean>;
}

/** Tracks the progress and the failure of something that the operator asked for. */
export function useAction(): Action {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  async function run(work: () => unknown): Promise<boolean> {
    if (busy) return false;
    setBusy(true);
    setError(undefined);
    try {
      await work();
      return true;
    } catch (failure) {
      setError(report(failure));
      return false;
    } finally {
      setBusy(false);
    }
  }
  return { busy, error, run };
}
