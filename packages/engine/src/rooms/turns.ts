import type { Result, RoomTurnRequest } from '@kith/contracts';
import * as store from '@kith/store';
import { digestOf, reusedClientId } from '../conversation/client-ids.ts';
import type { Engine } from '../engine.ts';
import { planTurn } from '../transition/planned.ts';
import { withRoom } from './lock.ts';
import { requireSeat } from './say.ts';

/** Has one of a room's personas speak. */
export function requestRoomTurn(
  engine: Engine,
  id: string,
  { personaId, instruction, clientId }: RoomTurnRequest,
): Promise<Result<{ turnId: string }>> {
  return withRoom(engine, id, async (locked) => {
    const seat = await requireSeat(locked, personaId);
    const digest = digestOf([instruction]);
    const first = clientId === undefined ? undefined : await store.findNamedTurn(seat.tx, seat.seat.id, clientId);
    if (first && first.digest !== digest) throw reusedClientId(clientId);
    if (first) return { turnId: first.id };
    const turnId = await planTurn(seat, 'opener', { reason: instruction ?? null, anyHour: true }, seat.now);
    if (clientId !== undefined) await store.nameTurn(seat.tx, turnId, clientId, digest);
    return { turnId };
  });
}
