import {
  type DueStep,
  found,
  KithError,
  LIMITS,
  type Parsed,
  type Result,
  type TurnSummary,
  type Visibility,
} from '@kith/contracts';
import * as store from '@kith/store';
import { thenRest } from '../bulk.ts';
import { type LockedConversation, withConversation, withConversationIfExists } from '../conversation/lock.ts';
import { saveTurns } from '../conversation/save.ts';
import type { Engine } from '../engine.ts';
import { applyToTurn } from '../transition/apply.ts';
import { toSummary } from './turns.ts';

export async function retryTurn(engine: Engine, id: string): Promise<Result<TurnSummary>> {
  const { conversationId } = found(await store.findTurn(engine.db, id), 'turn', id);
  return withConversation(engine, conversationId, async (locked) => {
    const { tx, seat, now } = locked;
    const turn = found(await store.findTurn(tx, id), 'turn', id);
    if (seat.failedTurnId !== id) {
      const why = turn.state === 'failed' ? 'its messages have joined a later turn' : `it is ${turn.state}, not failed`;
      throw new KithError('turn_not_retryable', `This turn cannot be retried: ${why}.`);
    }
    await applyToTurn(locked, { type: 'retry', turn });
    // The turn's wait is read from its row. The conversation's row, which still names it as failed, is written later.
    saveTurns(locked);
    return toSummary({ ...found(await store.showTurn(tx, id, now), 'turn', id), retryable: false }, now);
  });
}

/** Retries a turn in the background lane, and tells whether it did. A message or another retry may have come first. */
async function retryInBackground(locked: LockedConversation, id: string): Promise<boolean> {
  const turn = locked.seat.failedTurnId === id && (await store.findTurn(locked.tx, id));
  if (!turn) return false;
  await applyToTurn(locked, { type: 'retry', turn, lane: turn.progress.urgent ? 'live' : 'background' });
  return true;
}

/**
 * Retries the turns that failed first, each in a short transaction of its own. `remaining` counts only those that this
 * call did not reach, so a turn that fails again at once does not keep its caller in a loop.
 */
export async function retryTurns(
  engine: Engine,
  visibility: Visibility,
  limit: number = LIMITS.page,
): Promise<Result<Parsed<'retryTurns', 'response'>>> {
  const { turns, total } = await store.oldestRetryable(engine.db, visibility, limit);
  const due: DueStep[] = [];
  let retried = 0;
  for (const { id, conversationId } of turns) {
    const result = await thenRest(() =>
      withConversationIfExists(engine, conversationId, (locked) => retryInBackground(locked, id)),
    );
    if (result?.value) retried += 1;
    due.push(...(result?.due ?? []));
  }
  return { value: { retried, remaining: total - turns.length }, due };
}
