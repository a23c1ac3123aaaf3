import type { Instant } from '@kith/contracts';
import type { Turn } from './types.ts';

/** Names the stage that a turn is in. A further message or a repeated check of the budget leaves the name as it is. */
function stageOf({ id, state, progress: { timedFor, overBudgetUntil, awaits, acts, filesUntil } }: Turn): string {
  return [id, state, timedFor?.mode, overBudgetUntil, awaits, acts, filesUntil].join();
}

/** Notes the time on the open turn if a transition has moved it to another stage. */
export function noteStage(before: Turn | null, open: Turn | null, now: Instant): void {
  if (open && (!before || stageOf(before) !== stageOf(open))) open.progress.stageSince = now;
}
