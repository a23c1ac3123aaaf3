import { KithError, LIMITS, type Memory } from '@kith/contracts';
import { holdConversation } from '../conversation/hold.ts';
import { searchMemories } from '../memory/memories.ts';
import { requestSleep } from '../memory/sleep.ts';
import type { JumpingEngine } from '../steps/jump.ts';
import { drain, embedPending } from './drain.ts';
import { adoptHistory, type PastLine } from './history.ts';
import { visiting } from './visit.ts';

/** Turns the messages that have not been slept on into facts, with no queue. Gives the new facts, oldest first. */
export function sleepAlone(
  outer: JumpingEngine,
  personaId: string,
  userId: string,
  history: PastLine[],
): Promise<Memory[]> {
  return visiting(outer, personaId, userId, async ({ engine, id }) => {
    const facts = async (): Promise<Memory[]> =>
      (await searchMemories(engine, { of: 'conversation', id }, { past: true, limit: LIMITS.page })).data;
    const known = new Set((await facts()).map((fact) => fact.id));
    await holdConversation(engine, id, (held) => adoptHistory(held, history, [], history.at(-1)?.at ?? 0));
    if (!(await requestSleep(engine, id)).value.queued)
      throw new KithError(
        'purpose_off',
        'Sleep needs a `memoryExtraction` model, and a persona whose memory is `auto`.',
      );
    await drain(engine, id, 'sleep', ({ code }) => code === 'model_refused');
    await embedPending(engine, id);
    return (await facts()).filter((fact) => !known.has(fact.id)).reverse();
  });
}
