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
} from '@kith/contracts';
import { expectedAt } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { ID_CURSOR, readCursor, toPage } from '../paging.ts';
import { withHistory } from '../turn/traced-history.ts';

export function toSummary(turn: store.ShownTurn, now: Instant): TurnSummary {
  const { id, roomId, personaId, userId, state, trigger, outcome, code, detail, retryable, wait } = turn;
  const waiting = wait && { reason: wait.reason, since: iso(wait.since) };
  const times = { expectedAt: iso(expectedAt(turn, now)), createdAt: iso(turn.createdAt), endedAt: iso(turn.endedAt) };
  const place = { conversationId: store.transcriptOf(turn.conversationId), ...(roomId !== null && { roomId }) };
  return { id, ...place, personaId, userId, state, trigger, outcome, code, detail, retryable, waiting, ...times };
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

export async function currentTurnsIn({ db, clock }: Engine, roomId: string): Promise<RoomTurn[]> {
  const turns = await store.currentTurnsIn(db, roomId, clock.now());
  return turns.map((turn) => ({ ...toCurrentTurn(turn), personaId: turn.personaId }));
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

export async function getTurn({ db, clock }: Engine, id: string): Promise<TracedTurn> {
  const now = clock.now();
  const turn = found(await store.showTurn(db, id, now), 'turn', id);
  const [messageIds, stored] = await Promise.all([
    store.inboundIdsOf(db, turn.conversationId, id),
    store.loadTrace(db, id),
  ]);
  const trace = await withHistory(db, store.transcriptOf(turn.conversationId), stored);
  return {
    ...toSummary(turn, now),
    messageIds,
    trace: trace.map(({ name, at, data }) => ({ name, at: iso(at), data })),
  };
}
