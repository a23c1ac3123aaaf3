import { screenTask } from '@kith/brain';
import type { DueStep } from '@kith/contracts';
import * as store from '@kith/store';
import { holdIfThere } from '../conversation/hold.ts';
import type { Engine } from '../engine.ts';
import { ask } from '../models/ask.ts';
import { transition } from '../turn/transition.ts';
import { raiseCrisis } from './crisis.ts';

const AT_ONCE = 20;

/** Shows new messages to the `safety` model as they arrive, whether or not the persona is awake to read them. */
export async function screen(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const { db, clock } = engine;
  const snapshot = await store.loadSnapshot(db, step.subject, clock.now());
  if (!snapshot) return [];
  const { persona, conversation } = snapshot;
  const fresh = await store.inboundAfter(db, conversation.id, conversation.screenedSeq, AT_ONCE);
  const newest = fresh.at(-1);
  const earlier = (await store.recentHistory(db, conversation.id, 6)).filter(
    ({ seq }) => seq <= conversation.screenedSeq,
  );
  const crisis =
    newest &&
    (await ask({ engine, persona, conversation, live: true, signal }, screenTask, { earlier, fresh })).value.crisis;

  const result = await holdIfThere(engine, conversation.id, async (held) => {
    if (!(await store.finishStep(held.tx, step)) || !newest) return;
    held.conversation.screenedSeq = newest.seq;
    if (crisis && held.conversation.flaggedSeq < (fresh[0]?.seq ?? 0)) {
      await raiseCrisis(held, newest.turnId ? { id: newest.turnId, trigger: 'message' } : null, newest, 'safety_model');
      await transition(held, { type: 'alarm' });
    }
    const more = await store.inboundAfter(held.tx, conversation.id, newest.seq, 1);
    if (more.length > 0) held.due.push(...(await store.putStep(held.tx, { ...step, dueAt: held.now })));
  });
  return result?.due ?? [];
}
