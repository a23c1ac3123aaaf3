import { isDeepStrictEqual } from 'node:util';
import { found, KithError, type Memory, type MemoryChange, type Result, SECOND } from '@kith/contracts';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { type Parties, spacesOf } from '../conversation/audience.ts';
import { type LockedConversation, withConversation } from '../conversation/lock.ts';
import { markForgotten } from '../conversation/state/sleep.ts';
import type { Engine } from '../engine.ts';
import { type LockedPersona, withPersona } from '../persona/lock.ts';
import type { Scope } from '../persona/scope.ts';
import { embedLater, embedNow } from './embed.ts';
import { loreAfter } from './lore.ts';
import { toMemory } from './memories.ts';
import { dropDraft, dropOwnDrafts, stopReplies } from './stale.ts';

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
  await store.clearSearchesIn(locked.tx, locked.conversation.id);
  await dropDraft(locked);
  return [];
}

interface Changed {
  fact: memory.Fact;
  parties: Parties;
  rewritten: boolean;
  replying: string[];
}

async function changeFact(engine: Engine, locked: Locked, id: string, change: MemoryChange): Promise<Changed> {
  const { tx, persona, now, due } = locked;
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
  return { fact, parties: locked, rewritten, replying: rewritten || ended ? await dropStaleWork(locked, id) : [] };
}

/** Edits, keys, disables, pins or ends a fact, which keeps its id. A new pin counts from the next recall on, and drops no draft. */
export async function changeMemory(
  engine: Engine,
  scope: Scope,
  id: string,
  change: MemoryChange,
): Promise<Result<Memory>> {
  const work = (locked: Locked): Promise<Changed> => changeFact(engine, locked, id, change);
  const { value, due } = await (scope.of === 'persona'
    ? withPersona(engine, scope.id, work)
    : withConversation(engine, scope.id, work));
  const { fact, parties, rewritten, replying } = value;
  due.push(...(await stopReplies(engine, replying)));
  if (rewritten) await embedNow({ engine, ...parties }, fact.space, 1);
  return { value: toMemory(fact), due };
}
