import type { DueStep } from '@kith/contracts';
import { waitHasEnded } from '@kith/core';
import { searchFacts } from '@kith/memory';
import * as store from '@kith/store';
import type { Held } from '../conversation/hold.ts';
import type { Engine } from '../engine.ts';
import { checkBudgets } from '../models/budget.ts';
import { keepPlanning } from '../schedule/orders.ts';
import { commitStep, transition } from './transition.ts';

const MAX_FACTS = 12;

async function findMemories({ tx, conversation, persona }: Held, turnId: string): Promise<store.Recalled[]> {
  const pending = await store.unsettledMessages(tx, conversation.id, turnId);
  const query = pending.flatMap(({ text, attachments }) => [
    text,
    ...attachments.map(({ description }) => description ?? ''),
  ]);
  const facts = await searchFacts(tx, [persona.key, conversation.id], query.join('\n'), MAX_FACTS);
  return facts.map(({ id, space, text, score }) => ({
    id,
    about: space === persona.key ? 'persona' : 'user',
    text,
    score,
  }));
}

/** Ends the wait if the persona is there, marks the messages read, and stores what they call to mind. */
export function recall(engine: Engine, step: DueStep): Promise<DueStep[]> {
  return commitStep(engine, step, async (held) => {
    const over = held.turn && waitHasEnded(held.turn, held.now) && (await checkBudgets(engine, held.persona, held.tx));
    if (over) return transition(held, { type: 'withhold', until: over.until, recheckAt: over.recheckAt });
    await transition(held, { type: 'wake' });
    if (held.turn?.state !== 'recalling') return;
    await keepPlanning(held);
    const memories = await findMemories(held, held.turn.id);
    await store.saveRecalled(held.tx, held.turn.id, memories);
    await transition(
      held,
      { type: 'recalled' },
      { notes: [{ name: 'persona.conversation.context.loaded', data: { memories } }] },
    );
  });
}
