import { found, KithError, type Result } from '@kith/contracts';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { spacesOf } from '../conversation/audience.ts';
import { type LockedConversation, withConversation, withConversationIfExists } from '../conversation/lock.ts';
import { markForgotten } from '../conversation/state/sleep.ts';
import type { Engine } from '../engine.ts';
import { withPersona } from '../persona/lock.ts';
import type { Scope } from '../persona/scope.ts';
import { applyToTurn } from '../transition/apply.ts';
import { speakersOf } from './search.ts';

async function factIn(tx: store.Sql, space: string, id: string): Promise<memory.Fact | undefined> {
  return (await memory.findFacts(tx, [id])).find((fact) => fact.space === space);
}

/** Forgets a fact or a message, and gives the texts that went. */
async function forgetFactOrMessage(locked: LockedConversation, id: string): Promise<string[]> {
  const { tx, conversation } = locked;
  const fact = await factIn(tx, spacesOf(locked).written, id);
  if (fact) {
    await memory.forgetFact(tx, fact, speakersOf(locked));
    return [fact.text];
  }
  const stored = await store.findMessage(tx, id);
  const message = found(stored?.conversationId === conversation.id ? stored : null, 'memory', id);
  const described = message.attachments.map(({ description = '' }) => description.slice(0, 1000));
  return [message.text, ...described, ...(await memory.forgetMessage(tx, spacesOf(locked).written, message))];
}

/**
 * Forgets a memory of a conversation. Its traces and any draft under way go too, since their prompts may contain the
 * memory.
 */
async function forgetInConversation(locked: LockedConversation, id: string): Promise<void> {
  const { tx, conversation, turn } = locked;
  const gone = (await forgetFactOrMessage(locked, id)).join('\n');
  const space = spacesOf(locked).written;
  markForgotten(locked, await memory.withoutMention(tx, space, conversation.summary, gone, speakersOf(locked)));
  await store.deleteTraces(tx, conversation.id);
  await store.hideCalls(tx, conversation.id);
  if (turn) turn.progress.unsent = [];
  await applyToTurn(locked, { type: 'interjection' });
}

const FROM_SEED =
  "This fact was made from the persona's seed, which is in every prompt, so deleting it would not make the persona forget. " +
  'Edit the seed instead: leave the fact out, or say what is true. The facts and the biography are then made again.';

/**
 * Gives strings by which to find a fact in traces. Recall lists a fact by its id. An action's result has its text, of
 * which this takes the longest part that JSON does not escape.
 */
function traceSearchTexts({ id, text }: memory.Fact): string[] {
  const [longest = ''] = text
    .slice(0, 300)
    .split(/["\\<[\p{C}]/u)
    .sort((a, b) => b.length - a.length);
  return longest.length >= 12 ? [id, longest] : [id];
}

/**
 * Deletes a persona's own fact, and drops the persona's drafts in the same commit. Replies that have begun and traces
 * are dealt with afterwards, with no lock on the persona.
 */
async function forgetOwnFact(engine: Engine, personaId: string, id: string): Promise<Result<void>> {
  const { value, due } = await withPersona(engine, personaId, async ({ tx, persona, now, due: steps }) => {
    const fact = found(await factIn(tx, persona.key, id), 'memory', id);
    if (fact.origin === 'seed') throw new KithError('fact_from_seed', FROM_SEED);
    await memory.deleteFacts(tx, [fact.id]);
    steps.push(...(await store.dropDrafts(tx, persona.key, now)));
    await store.clearSearches(tx, persona.key);
    return { fact, replying: await store.recalling(tx, persona.key, fact.id) };
  });
  const { fact, replying } = value;
  for (const conversationId of replying) {
    const stopped = await withConversationIfExists(engine, conversationId, (locked) =>
      applyToTurn(locked, { type: 'interjection' }),
    );
    due.push(...(stopped?.due ?? []));
  }
  for (let after: string | undefined = ''; after !== undefined; )
    after = await store.deleteTracesWith(engine.db, fact.space, traceSearchTexts(fact), after);
  return { value: undefined, due };
}

export function forgetMemory(engine: Engine, { of, id }: Scope, memoryId: string): Promise<Result<void>> {
  return of === 'persona'
    ? forgetOwnFact(engine, id, memoryId)
    : withConversation(engine, id, (locked) => forgetInConversation(locked, memoryId));
}
