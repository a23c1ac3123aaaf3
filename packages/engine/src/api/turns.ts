import {
  type CurrentTurn,
  found,
  type Instant,
  iso,
  type Page,
  type Parsed,
  type RoomTurn,
  type TracedTurn,
  type TurnSummary,
  type Visibility,
} from '@kith/contracts';
import { expectedAt } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { traceWithin } from '../memory/withheld.ts';
import { ID_CURSOR, readCursor, toPage } from '../paging.ts';
import { requireRoomKey } from '../rooms/lock.ts';
import { withHistory } from '../turn/traced-history.ts';

export function toSummary(turn: store.ShownTurn, now: Instant): TurnSummary {
  const { id, roomId, personaId, userId, state, trigger, outcome, code, detail, retryable, wait } = turn;
  const waiting = wait && { reason: wait.reason, since: iso(wait.since) };
  const times = { expectedAt: iso(expectedAt(turn, now)), createdAt: iso(turn.createdAt), endedAt: iso(turn.endedAt) };
  const place = { conversationId: store.transcriptOf(turn.conversationId), ...(roomId !== null && { roomId }) };
  const { triggerId } = turn.progress;
  const cause = { trigger, ...(triggerId && { triggerId }) };
  return { id, ...place, personaId, userId, state, ...cause, outcome, code, detail, retryable, waiting, ...times };
}

function deferralOf({ reason, until }: store.Wait): CurrentTurn['deferred'] {
  const isBrief = reason === 'model' || reason === 'pace' || reason === 'floor' || reason === 'perception';
  return isBrief ? null : { reason, until: iso(until) };
}

export function toCurrentTurn({
  id,
  state,
  wait,
  code,
  detail,
  endedAt,
  createdAt,
  progress,
}: store.ShownTurn): CurrentTurn {
  return {
    id,
    state,
    since: iso(wait?.since ?? endedAt ?? createdAt),
    // A pause drops the bubble that is being typed, though only when that falls due. A reaction alone is not typed.
    typing: state === 'sending' && progress.bubbles.length > 0 && wait?.reason !== 'paused',
    deferred: wait && deferralOf(wait),
    failure: code === null ? null : { code, detail: detail ?? '' },
  };
}

export async function currentTurnsIn(
  engine: Engine,
  roomId: string,
): Promise<{ turns: RoomTurn[]; choosing: boolean }> {
  const { db, clock } = engine;
  // A choice ends in the commit that opens its turn, so reads in this order cannot miss both.
  const ties = await store.pendingTies(db, await requireRoomKey(engine, roomId));
  const turns = await store.currentTurnsIn(db, roomId, clock.now());
  return {
    turns: turns.map((turn) => ({ ...toCurrentTurn(turn), personaId: turn.personaId })),
    choosing: ties.length > 0,
  };
}

export async function listTurns(
  { db, clock }: Engine,
  query: Parsed<'listTurns', 'query'>,
): Promise<Page<TurnSummary>> {
  // A seat's id is private, so it names no conversation here.
  if (store.isInRoom(query.conversationId ?? '')) return { data: [], nextCursor: null };
  const now = clock.now();
  const rows = await store.listTurns(db, query, now, readCursor(query.cursor, ID_CURSOR) ?? '~', query.limit + 1);
  return toPage(
    rows,
    query.limit,
    (turn) => turn.id,
    (turn) => toSummary(turn, now),
  );
}

export async function getTurn({ db, clock }: Engine, id: string, { personaIds }: Visibility = {}): Promise<TracedTurn> {
  const now = clock.now();
  const turn = found(await store.showTurn(db, id, now), 'turn', id);
  const [messageIds, stored] = await Promise.all([
    store.inboundIdsOf(db, turn.conversationId, id),
    store.loadTrace(db, id),
  ]);
  const shown = personaIds && turn.roomId === null ? await traceWithin(db, stored, personaIds) : stored;
  const trace = await withHistory(db, turn.conversationId, shown);
  return {
    ...toSummary(turn, now),
    messageIds,
    trace: trace.map(({ name, at, data }) => ({ name, at: iso(at), data })),
  };
}
