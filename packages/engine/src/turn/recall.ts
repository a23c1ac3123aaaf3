import { type DueStep, MINUTE } from '@kith/contracts';
import { waitHasEnded } from '@kith/core';
import type * as store from '@kith/store';
import { deferSteps, type Held, holdForTurn } from '../conversation/hold.ts';
import type { Engine } from '../engine.ts';
import { embedLater } from '../memory/embed.ts';
import { callsModels, recollect } from '../memory/recollect.ts';
import { checkBudgets } from '../models/budget.ts';
import { keepPlanning } from '../schedule/orders.ts';
import { commitStep, type Note, transition, unsettledOf } from './transition.ts';

/** A conversation up to this size is searched in some milliseconds. A larger one would hold up those who share its transaction. */
const QUICK_SEARCH = 50_000;

/** True if the wait is over, and the messages are read. */
async function wake(held: Held): Promise<boolean> {
  const { engine, tx, turn, persona, conversation, now } = held;
  const over = turn && waitHasEnded(turn, now) && (await checkBudgets(engine, persona, tx));
  await transition(held, over ? { type: 'withhold', until: over.until, recheckAt: over.recheckAt } : { type: 'wake' });
  if (held.turn?.state !== 'recalling') return false;
  keepPlanning(held);
  for (const space of [conversation.id, persona.key]) deferSteps(held, embedLater(tx, held, space, now + MINUTE));
  return true;
}

function finish(held: Held, memories: store.Recalled[], notes: Note[]): Promise<void> {
  const loaded = { name: 'persona.conversation.context.loaded', data: { memories } };
  return transition(held, { type: 'recalled' }, { recalled: memories, notes: [...notes, loaded] });
}

/** Ends the wait if the persona is there, marks the messages read, and stores what they call to mind. */
export async function recall(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const notes: Note[] = [];
  const woken = await holdForTurn(engine, step, async (held) => {
    if (held.revision !== step.revision || !(await wake(held)) || !held.turn) return undefined;
    const { tx, persona, conversation, user } = held;
    const pending = (await unsettledOf(held, held.turn)).filter(({ hidden }) => !hidden);
    const asker = { engine, persona, conversation, user, live: step.lane === 'live', signal };
    if (callsModels(asker) || conversation.searchSize > QUICK_SEARCH) return { asker, pending };
    // With no model to wait for and little to search, it is all one transaction.
    return finish(held, await recollect(tx, asker, pending, notes), notes).then(() => undefined);
  });
  if (!woken?.value) return woken?.due ?? [];
  const memories = await recollect(engine.db, woken.value.asker, woken.value.pending, notes);
  return [...woken.due, ...(await commitStep(engine, step, (held) => finish(held, memories, notes)))];
}
