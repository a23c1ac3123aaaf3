import { type Instant, MINUTE, type Outcome, type Trigger } from '@kith/contracts';
import { type Opening, plannedTurn, type Turn } from '@kith/core';
import * as store from '@kith/store';
import type { Held } from '../conversation/hold.ts';
import { newId } from '../ids.ts';

/** Stores a turn for later, with a step of its own. Gives its id. */
export async function planTurn(held: Held, trigger: Trigger, opening: Opening, dueAt: Instant): Promise<string> {
  const { tx, conversation, now, due } = held;
  const turn = plannedTurn(newId('turn', now), trigger, opening, now, dueAt);
  await store.saveTurn(tx, conversation.id, turn);
  due.push(
    ...(await store.putStep(tx, { kind: 'open', subject: `${conversation.id}.${turn.id}`, dueAt, lane: 'live' })),
  );
  return turn.id;
}

/** A turn for what the user is owed of the persona's calls. It is dropped if another has said it all by then. */
export function planOwedTurn(
  held: Held,
  trigger: 'action' | 'reminder',
  dueAt: Instant,
  anyHour = true,
): Promise<string> {
  return planTurn(held, trigger, { reason: null, anyHour, owed: true }, dueAt);
}

/** A call is owed until a reply that knew of it has gone out whole. What a turn leaves unsaid gets another. */
export async function settleOwed(held: Held, { progress }: Turn, outcome: Outcome): Promise<void> {
  const { tx, conversation, now } = held;
  const { tells, acts, urgent, opening } = progress;
  if (tells.length === 0 && acts === 0 && !urgent && !opening?.owed) return;
  if (outcome !== 'interrupted') for (const told of tells) tx.defer(store.markTold(tx, told, now));
  if (await store.owesAWord(tx, conversation.id)) await planOwedTurn(held, 'action', now + (urgent ? 15 : 1) * MINUTE);
}
