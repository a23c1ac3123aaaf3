import { invalidRequest, LIMITS, type Result, type RoomTurnRequest } from '@kith/contracts';
import * as store from '@kith/store';
import { digestOf, reusedClientId } from '../conversation/client-ids.ts';
import type { Engine } from '../engine.ts';
import { addRequest, seatIdsOf } from '../openers/requested.ts';
import { withRoom } from './lock.ts';
import { requireSeat } from './say.ts';

/** Has one of a room's personas speak, after those that were asked before it. */
export function requestRoomTurn(
  engine: Engine,
  id: string,
  { personaId, instruction, clientId }: RoomTurnRequest,
): Promise<Result<{ turnId: string }>> {
  return withRoom(engine, id, async (locked) => {
    const { tx, room } = locked;
    const digest = digestOf([personaId, instruction]);
    const first = clientId === undefined ? undefined : await store.findNamedTurnIn(tx, seatIdsOf(room), clientId);
    if (first && first.digest !== digest) throw reusedClientId(clientId);
    if (first) return { turnId: first.id };

    const opening = { reason: instruction ?? null, anyHour: true };
    const turnId = await addRequest(await requireSeat(locked, personaId), room, opening, 'live');
    if (turnId === null)
      throw invalidRequest([
        { path: '', message: `Too many: ${LIMITS.requestedTurns} requested turns of this room have yet to be spoken` },
      ]);
    if (clientId !== undefined) await store.nameTurn(tx, turnId, clientId, digest);
    return { turnId };
  });
}
