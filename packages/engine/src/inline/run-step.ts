import { KithError } from '@kith/contracts';
import { ModelError } from '@kith/models';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { NotNow } from '../models/slots.ts';
import type { Handler } from '../step.ts';
import { STEPS } from '../steps/handlers.ts';

/**
 * Runs a subject's step of one kind until none is left, however far off it is due. A step whose model fails is given up
 * at once, since the caller is waiting and can try again. The failure is thrown unless `ignore` accepts it.
 */
export async function runStepToEnd(
  engine: Engine,
  subject: string,
  kind: keyof typeof STEPS,
  { ignore }: { ignore?: (error: ModelError) => boolean } = {},
): Promise<void> {
  const handler: Handler = STEPS[kind];
  for (;;) {
    const step = await store.findStep(engine.db, subject, kind);
    if (!step) return;
    await handler.run(engine, step, undefined, 1).catch(async (error: unknown) => {
      if (error instanceof NotNow) throw new KithError('unavailable', 'The fleet on this database is paused.');
      if (!(error instanceof ModelError)) throw error;
      await handler.giveUp(engine, step, { code: error.code, detail: error.message });
      if (!ignore?.(error)) throw error;
    });
  }
}

/** Indexes and embeds a space's texts that wait for it. A model's failure is ignored, since search falls back on words. */
export async function indexPending(engine: Engine, space: string): Promise<void> {
  await runStepToEnd(engine, space, 'adopt');
  await runStepToEnd(engine, space, 'index');
  await runStepToEnd(engine, space, 'embed', { ignore: () => true });
}
