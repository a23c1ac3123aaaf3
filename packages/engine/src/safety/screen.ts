import type { DueStep } from '@kith/contracts';
import * as store from '@kith/store';
import { causeOfLine } from '../conversation/events.ts';
import { finishChatStep } from '../conversation/finish-step.ts';
import { markScreened } from '../conversation/state/screening.ts';
import type { Engine } from '../engine.ts';
import { isOn } from '../models/call.ts';
import type { Failure } from '../step.ts';
import { alarm } from './alarm.ts';
import { byWriter, CONTEXT_LINES, keepAtRisk } from './at-risk.ts';
import { raiseCrisis } from './crisis.ts';
import { orderJudgement } from './judge.ts';
import { hasPolicy } from './policy.ts';
import { flagUnscreened } from './raise-flag.ts';
import { stillStands } from './standing.ts';

const AT_ONCE = 20;

/** Gives up a `screen` step, and tells the operator that messages went unscreened. */
export function failScreening(engine: Engine, step: DueStep, { code }: Failure): Promise<DueStep[]> {
  return finishChatStep(engine, step, (locked) => flagUnscreened(locked, code));
}

/** Shows new messages to the `safety` model as they arrive, whether or not the persona is awake to read them. */
export async function screen(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const { db, clock } = engine;
  const snapshot = await store.loadSnapshot(db, step.subject, clock.now());
  if (!snapshot) return [];
  const { persona, conversation, room } = snapshot;
  const fresh = await store.inboundAfter(db, conversation.id, conversation.screenedSeq, AT_ONCE);
  const newest = fresh.at(-1);
  const earlier = room
    ? await store.linesBefore(db, room.key, fresh[0]?.seq ?? 0, CONTEXT_LINES)
    : (await store.recentHistory(db, conversation.id, CONTEXT_LINES)).filter(
        ({ seq }) => seq <= conversation.screenedSeq,
      );
  const asker = { engine, persona, conversation, room, live: true, signal };
  // A persona whose `safety` model is off has this step only for the policy's sake.
  const isScreened = !hasPolicy(engine) || isOn(asker, 'safety');
  const atRisk = isScreened ? await keepAtRisk(asker, byWriter(fresh), [...earlier, ...fresh]) : [];

  return finishChatStep(engine, step, async (locked) => {
    if (!newest) return;
    markScreened(locked, newest.seq);

    for (const group of atRisk) {
      const stands = await Promise.all(group.map((line) => stillStands(locked.tx, line)));
      const lines = group.filter((_, at) => stands[at]);
      const helpline = await raiseCrisis(locked, causeOfLine(newest), lines, { source: 'safety_model' });
      if (helpline) await alarm(locked, lines, helpline);
    }
    if (hasPolicy(engine)) await orderJudgement(locked, fresh);
    const more = await store.inboundAfter(locked.tx, conversation.id, newest.seq, 1);
    if (more.length > 0) locked.due.push(...(await store.putStep(locked.tx, { ...step, dueAt: locked.now })));
  });
}
