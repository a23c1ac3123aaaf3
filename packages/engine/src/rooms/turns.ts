import { invalidRequest, LIMITS, type Result, type RoomTurnRequest } from '@kith/contracts';
import { plannedTurn } from '@kith/core';
import * as store from '@kith/store';
import { digestOf, reusedClientId } from '../conversation/client-ids.ts';
import { deferSteps } from '../conversation/lock.ts';
import { requestsSubjectOf } from '../conversation/requests.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { requestsIn, seatIdsOf } from '../openers/requested.ts';
import { withRoom } from './lock.ts';
import { requireSeat } from './say.ts';

/** Has one of a room's personas speak, after those that were asked before it. */
export function requestRoomTurn(
  engine: Engine,
  id: string,
  { personaId, instruction, clientId }: RoomTurnRequest,
): Promise<Result<{ turnId: string }>> {
  return withRoom(engine, id, async (locked) => {
    const { tx, conversation, room, now } = locked;
    const digest = digestOf([personaId, instruction]);
    const first = clientId === undefined ? undefined : await store.findNamedTurnIn(tx, seatIdsOf(room), clientId);
    if (first && first.digest !== digest) throw reusedClientId(clientId);
    if (first) return { turnId: first.id };

    const { seat } = await requireSeat(locked, personaId);
    if ((await requestsIn(tx, room)).length >= LIMITS.requestedTurns)
      throw invalidRequest([
        { path: '', message: `Too many: ${LIMITS.requestedTurns} requested turns of this room have yet to be spoken` },
      ]);
    conversation.seq += 1;
    const opening = { reason: instruction ?? null, anyHour: true, requestSeq: conversation.seq };
    const turn = plannedTurn(newId('turn', now), 'operator', opening, now, null);
    await store.saveTurn(tx, seat.id, turn);
    if (clientId !== undefined) await store.nameTurn(tx, turn.id, clientId, digest);
    const subject = requestsSubjectOf(room.key);
    deferSteps(locked, store.putStep(tx, { kind: 'open', subject, dueAt: now, lane: 'live' }));
    return { turnId: turn.id };
  });
}
