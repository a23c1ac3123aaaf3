import { isDeepStrictEqual } from 'node:util';
import { found, KithError, type Memory, type MemoryChange, type Result, SECOND } from '@kith/contracts';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { keeperOf, type Parties, spacesOf } from '../conversation/audience.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { everySeat } from '../conversation/seats.ts';
import { markForgotten } from '../conversation/state/sleep.ts';
import type { Engine } from '../engine.ts';
import type { LockedPersona } from '../persona/lock.ts';
import { embedLater, embedNow } from './embed.ts';
import { loreAfter } from './lore.ts';
import { toMemory } from './memories.ts';
import { type MemoryScope, withScope } from './scope.ts';
import { dropDraft, dropOwnDrafts, stopReplies } from './stale.ts';
import { oneWithTopics } from './topics.ts';

type Locked = LockedConversation | LockedPersona;

const FROM_SEED =
  "This fact was made from the persona's seed, which is in every prompt, so it can only be pinned. Edit the seed instead.";

async function factToChange(locked: Locked, id: string): Promise<memory.Fact> {
  const fact = await memory.findFactIn(locked.tx, spacesOf(locked).written, id);
  if (fact?.supersededBy)
    throw new KithError('fact_superseded', `This fact is past. Change ${fact.supersededBy}, which took its place.`);
  if (
    !fact &&
    'conversation' in locked &&
    (await store.findMessage(locked.tx, id))?.conversationId === locked.conversation.id
  )
    throw new KithError(
      'not_a_fact',
      'This memory is a message, which can be forgotten but not changed. Add a fact instead.',
    );
  return found(fact, 'memory', id);
}

/** Drops what was made with a fact as it was. Gives the conversations whose replies are still to be stopped. */
async function dropStaleWork(locked: Locked, factId: string): Promise<string[]> {
  if (!('conversation' in locked)) return dropOwnDrafts(locked, factId);
  // A sleep that is under way was shown the old fact, so it has to read its messages again.
  markForgotten(locked, locked.conversation.summary);
  for (const seat of await everySeat(locked)) {
    await store.clearSearchesIn(seat.tx, seat.seat.id);
    await dropDraft(seat);
  }
  return [];
}

interface Changed {
  fact: memory.Fact;
  parties: Parties;
  rewritten: boolean;
  replying: string[];
}

async function changeFact(engine: Engine, locked: Locked, id: string, change: MemoryChange): Promise<Changed> {
  const parties = 'conversation' in locked ? keeperOf(locked) : locked;
  const { tx, persona, now, due } = parties;
  const before = await factToChange(locked, id);
  const { text = before.text, pinned = before.pinned, until = before.until } = change;
  const fact = { ...before, text: text.trim(), pinned, until, lore: loreAfter(before.lore, change) };
  const rewritten = fact.text !== before.text || !isDeepStrictEqual(fact.lore, before.lore);
  if (before.origin === 'seed' && (rewritten || until !== before.until))
    throw new KithError('fact_from_seed', FROM_SEED);

  if (rewritten) {
    await memory.rewriteFact(tx, before, fact, persona, now);
    due.push(...(await embedLater(tx, { engine, persona }, fact.space, now + 5 * SECOND)));
  }
  await memory.savePinAndEnd(tx, fact);
  const ended = until !== before.until && until !== null && until <= now;
  return { fact, parties, rewritten, replying: rewritten || ended ? await dropStaleWork(locked, id) : [] };
}

/** Edits, keys, disables, pins or ends a fact, which keeps its id. A new pin counts from the next recall on, and drops no draft. */
export async function changeMemory(
  engine: Engine,
  scope: MemoryScope,
  id: string,
  change: MemoryChange,
): Promise<Result<Memory>> {
  const { value, due } = await withScope(engine, scope, (locked) => changeFact(engine, locked, id, change));
  const { fact, parties, rewritten, replying } = value;
  due.push(...(await stopReplies(engine, replying)));
  if (rewritten) await embedNow({ engine, ...parties }, fact.space, 1);
  return { value: await oneWithTopics(engine.db, toMemory(fact)), due };
}
