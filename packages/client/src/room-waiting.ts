// These functions wait for a room on behalf of the command line and the MCP server. `kith/client` omits them.
import type { RoomTurn } from '@kith/contracts';
import type { KithClient } from './index.ts';
import { until, withDeadline } from './waiting.ts';

/** A turn that is put off for one of these reasons may wait for hours. */
const LONG_WAITS = ['paused', 'budget', 'offline'];

/** Tells whether a turn is worth waiting for. */
export const isComing = ({ failure, deferred }: RoomTurn): boolean =>
  !failure && !LONG_WAITS.includes(deferred?.reason ?? '');

const turnsIn = async (kith: KithClient, id: string): Promise<RoomTurn[]> =>
  (await kith.request('get', '/v1/rooms/{id}', { id })).turns;

/** No event says that a room was paused or deleted, or that a persona left it, so it is also read this often. */
const RECHECK_MS = 5000;

/**
 * Waits until no reply is coming in a room, and gives the turns that are left. A persona that draws in another does so
 * in the commit of its own line, so a room is never quiet between the two. On abort, it gives the turns as they are.
 */
export async function waitForQuiet(kith: KithClient, roomId: string, cancelled?: AbortSignal): Promise<RoomTurn[]> {
  while (!cancelled?.aborted) {
    const left = await withDeadline(RECHECK_MS, cancelled, (signal) =>
      until(kith, { roomId, signal }, async (event) => {
        if (event && !event.type.startsWith('room.turn.')) return undefined;
        const turns = await turnsIn(kith, roomId);
        return turns.some(isComing) ? undefined : turns;
      }),
    );
    if (left) return left;
    // The stream reconnects for ever, so a gateway that is gone has to fail here.
    const turns = await turnsIn(kith, roomId);
    if (cancelled?.aborted || !turns.some(isComing)) return turns;
  }
  return turnsIn(kith, roomId);
}
