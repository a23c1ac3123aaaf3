import type { DueStep } from '@kith/contracts';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { inBatches, thenRest } from '../bulk.ts';
import { keeperOf, type Parties } from '../conversation/audience.ts';
import { finishChatStep } from '../conversation/finish-step.ts';
import type { Engine } from '../engine.ts';
import { commitPersonaStep, type LockedPersona } from '../persona/lock.ts';
import { embedLater } from './embed.ts';
import { speakersOf } from './search.ts';

const READ_AT_ONCE = 50;
/** Indexing a row's date and storing it take about as long as this many characters. */
const ROW_COST = 150;

const costOf = ({ text, topics }: memory.Unadopted): number => text.length + topics.join().length + ROW_COST;

async function ownerOf({ db, clock }: Engine, space: string): Promise<Parties | undefined> {
  const chat = await store.loadSnapshot(db, space, clock.now());
  if (chat) return keeperOf(chat);
  const persona = await store.findPersonaByKey(db, space);
  return persona && { persona };
}

async function adoptBatch(engine: Engine, step: DueStep, owner: Parties): Promise<DueStep[]> {
  const space = step.subject;
  const about = owner.conversation ? 'user' : 'persona';
  const [rows = []] = inBatches(await memory.listUnadopted(engine.db, space, about, READ_AT_ONCE), costOf);
  const adoptions = rows.map((row) => memory.toAdoption(row, speakersOf(owner), owner.persona, engine.clock.now()));
  for (const { factId } of rows.filter(({ isCut }) => isCut))
    engine.log.warn({ space, factId }, 'A fact from an IdentityDB client is too long, so only its start is used');

  async function commit({ tx, now, due }: Omit<LockedPersona, 'persona'>): Promise<void> {
    if (await memory.adopt(tx, space, about, adoptions))
      due.push(...(await store.putStep(tx, { ...step, dueAt: now })));
    due.push(...(await embedLater(tx, { engine, persona: owner.persona }, space, now)));
  }
  return owner.conversation ? finishChatStep(engine, step, commit) : commitPersonaStep(engine, space, step, commit);
}

/**
 * Runs the `adopt` step: indexes one batch of the facts and aliases that an IdentityDB client added to a space, and comes
 * back while there are more. A trigger in the database orders it.
 */
export async function adopt(engine: Engine, step: DueStep): Promise<DueStep[]> {
  const owner = await ownerOf(engine, step.subject);
  if (owner) return thenRest(() => adoptBatch(engine, step, owner));
  await store.finishStep(engine.db, step);
  return [];
}
