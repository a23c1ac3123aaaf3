import { patientTimeout } from '@kith/testkit';
import { beforeAll, vi } from 'vitest';

/** A bot that stops gives its last requests only a moment. This keeps a pause of the test's process from using that up. */
export function usePatientTimeouts(): void {
  beforeAll(() => {
    const timeout = vi.spyOn(AbortSignal, 'timeout').mockImplementation(patientTimeout);
    return () => timeout.mockRestore();
  });
}
