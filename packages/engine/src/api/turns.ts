import {
  found,
  type Instant,
  iso,
  KithError,
  type Page,
  type Parsed,
  type Result,
  type TracedTurn,
  type TurnSummary,
} from '@kith/contracts';
import { expectedAt } from '@kith/core';
import * as store from '@kith/store';
import { withConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { ID_CURSOR, readCursor, toPage } from '../paging.ts';
import { applyToTurn } from '../transition/apply.ts';

function toSummary(turn: store.ListedTurn, now: Instant): TurnSummary {
  const { id, conversationId, personaId, userId, state, trigger, outcome, code, detail } = turn;
  const times = { expectedAt: iso(expectedAt(turn, now)), createdAt: iso(turn.createdAt), endedAt: iso(turn.endedAt) };
  return { id, conversationId, personaId, userId, state, trigger, outcome, code, detail, ...times };
}

export async function listTurns(
  { db, clock }: Engine,
  query: Parsed<'listTurns', 'query'>,
): Promise<Page<TurnSummary>> {
  const rows = await store.listTurns(db, query, readCursor(query.cursor, ID_CURSOR) ?? '~', query.limit + 1);
  return toPage(
    rows,
    query.limit,
    (turn) => turn.id,
    (turn) => toSummary(turn, clock.now()),
  );
}

export async function getTurn({ db, clock }: Engine, id: string): Promise<TracedTurn> {
  const turn = found(await store.findTurn(db, id), 'turn', id);
  const [messageIds, trace] = await Promise.all([
    store.inboundIdsOf(db, turn.conversationId, id),
    store.loadTrace(db, id),
  ]);
  return {
    ...toSummary(turn, clock.now()),
    messageIds,
    trace: trace.map(({ name, at, data }) => ({ name, at: iso(at), data })),
  };
}

export async function retryTurn(engine: Engine, id: string): Promise<Result<TurnSummary>> {
  const { conversationId } = found(await store.findTurn(engine.db, id), 'turn', id);
  return withConversation(engine, conversationId, async (locked) => {
    const turn = found(await store.findTurn(locked.tx, id), 'turn', id);
    if (locked.conversation.failedTurnId !== id) {
      const why = turn.state === 'failed' ? 'its messages have joined a later turn' : `it is ${turn.state}, not failed`;
      throw new KithError('turn_not_retryable', `This turn cannot be retried: ${why}.`);
    }
    await applyToTurn(locked, { type: 'retry', turn });
    return toSummary({ ...turn, ...locked.turn }, locked.now);
  });
}
