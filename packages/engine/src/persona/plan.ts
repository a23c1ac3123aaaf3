import { planDayTask } from '@kith/brain';
import type { DueStep } from '@kith/contracts';
import { fitToUsual, localTime, routineOn } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { ask } from '../models/ask.ts';
import { isOn } from '../models/call.ts';
import { characterOf } from '../turn/scene.ts';
import { commitPersonaStep, retimeTurns } from './hold.ts';

/** Plans today. A persona with no routine has no days to vary, and stays free. */
export async function plan(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const persona = await store.findPersonaByKey(engine.db, step.subject);
  if (!persona) return [];
  const asker = { engine, persona, signal };
  const { date } = localTime(engine.clock.now(), persona.timezone);
  const usual = routineOn(persona.routine, date);
  const wanted = persona.routine.length > 0 && isOn(asker, 'schedule');
  const blocks = wanted
    ? fitToUsual((await ask(asker, planDayTask, { persona: characterOf(persona), date, usual })).value.blocks, usual)
    : [];

  return commitPersonaStep(engine, persona.key, step, async (held) => {
    if (blocks.length === 0) return;
    await store.insertPlan(held.tx, persona.key, date, blocks);
    await retimeTurns(held);
  });
}
