import { DAY } from '@kith/contracts';
import { SocketModeClient } from '@slack/socket-mode';
import { beforeAll } from 'vitest';

/**
 * Slack's library drops a connection whose last pong is 5 seconds old by the wall clock, as it may be after a pause of
 * the test's process. With this, a connection lasts until one side ends it.
 */
export function useSteadySlackSockets(): void {
  beforeAll(() => {
    const { prototype } = SocketModeClient;
    const { start } = prototype;
    // `vi.restoreAllMocks` would undo a spy.
    prototype.start = function () {
      return start.call(Object.assign(this, { clientPingTimeoutMS: DAY, serverPingTimeoutMS: DAY }));
    };
    return () => void Object.assign(prototype, { start });
  });
}
