import { KithError, LIMITS, type Memory } from '@kith/contracts';
import { withConversation } from '../conversation/lock.ts';
import { searchMemories } from '../memory/memories.ts';
import { requestSleep } from '../memory/sleep.ts';
import type { JumpingEngine } from '../steps/jump.ts';
import { adoptHistory, type PastLine } from './history.ts';
import { indexPending, runStepToEnd } from './run-step.ts';
import { withSession } from './session.ts';

/** Turns the messages that have not been slept on into facts, with no queue. Gives the new facts, oldest first. */
export function sleepInline(
  outer: JumpingEngine,
  personaId: string,
  userId: string,
  history: PastLine[],
): Promise<Memory[]> {
  return withSession(outer, personaId, userId, async ({ engine, id }) => {
    const facts = async (): Promise<Memory[]> =>
      (await searchMemories(engine, { of: 'conversation', id }, { past: true, limit: LIMITS.page })).value.data;
    const known = new Set((await facts()).map((fact) => fact.id));
    await withConversation(engine, id, (locked) => adoptHistory(locked, history, [], history.at(-1)?.at ?? 0));
    if (!(await requestSleep(engine, id)).value.queued)
      throw new KithError(
        'purpose_off',
        'Sleep needs a `memoryExtraction` model, and a persona whose memory is `auto`.',
      );
    await runStepToEnd(engine, id, 'sleep', { ignore: ({ code }) => code === 'model_refused' });
    await indexPending(engine, id);
    return (await facts()).filter((fact) => !known.has(fact.id)).reverse();
  });
}
