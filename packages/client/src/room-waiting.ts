// These functions wait for a room on behalf of the command line and the MCP server. `kith/client` omits them.
import type { RoomTurn } from '@kith/contracts';
import type { KithClient } from './index.ts';
import { until, withDeadline } from './waiting.ts';

/** A turn that is put off for one of these reasons may wait for hours. */
const LONG_WAITS = ['paused', 'budget', 'offline'];

export interface Activity {
  turns: RoomTurn[];
  /** A reply that is worth waiting for is on its way. */
  isBusy: boolean;
}

async function activityIn(kith: KithClient, id: string): Promise<Activity> {
  const { turns, choosing } = await kith.request('get', '/v1/rooms/{id}', { id });
  const isComing = ({ failure, deferred }: RoomTurn): boolean =>
    !failure && !LONG_WAITS.includes(deferred?.reason ?? '');
  return { turns, isBusy: choosing || turns.some(isComing) };
}

/** No event says that a room was paused or deleted, or that a persona left it, so it is also read this often. */
const RECHECK_MS = 5000;

/**
 * Waits until no reply is coming in a room, and gives the turns that are left. A persona that draws in another does so
 * in the commit of its own line, so a room is never quiet between the two. On abort, it gives the turns as they are.
 */
export async function waitForQuiet(kith: KithClient, roomId: string, cancelled?: AbortSignal): Promise<Activity> {
  while (!cancelled?.aborted) {
    const left = await withDeadline(RECHECK_MS, cancelled, (signal) =>
      until(kith, { roomId, signal }, async (event) => {
        if (event && !event.type.startsWith('room.turn.')) return undefined;
        const activity = await activityIn(kith, roomId);
        return activity.isBusy ? undefined : activity;
      }),
    );
    if (left) return left;
    // The stream reconnects for ever, so a gateway that is gone has to fail here.
    const activity = await activityIn(kith, roomId);
    if (cancelled?.aborted || !activity.isBusy) return activity;
  }
  return activityIn(kith, roomId);
}
