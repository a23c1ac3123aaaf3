import { DAY } from '@kith/contracts';
import type { World } from '@kith/fixtures/world';
import { patientTimeout } from '@kith/testkit';
import { beforeAll, beforeEach, vi } from 'vitest';

/** A bot that stops gives its last requests only a moment. This keeps a pause of the test's process from using that up. */
export function usePatientTimeouts(): void {
  beforeAll(() => {
    const timeout = vi.spyOn(AbortSignal, 'timeout').mockImplementation(patientTimeout);
    return () => timeout.mockRestore();
  });
}

/**
 * Keeps Kith's clock at least a day ahead of the wall clock, whatever the date. The platforms date their messages by the
 * wall clock, and the bridge ends typing by it.
 */
export function useClockAhead({ clock }: World): void {
  beforeEach(() => {
    while (clock.now() < Date.now() + DAY) clock.set(clock.now() + 7 * DAY);
  });
}
