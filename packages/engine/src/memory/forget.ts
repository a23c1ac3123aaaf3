import { type Forgetting, found, KithError, type Result } from '@kith/contracts';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { type Present, spacesOf } from '../conversation/audience.ts';
import { type LockedConversation, withConversation } from '../conversation/lock.ts';
import { markForgotten } from '../conversation/state/sleep.ts';
import type { Engine } from '../engine.ts';
import { withPersona } from '../persona/lock.ts';
import type { Scope } from '../persona/scope.ts';
import { partiesOf, toMemory } from './memories.ts';
import { speakersOf } from './search.ts';
import { dropDraft, dropOwnDrafts, stopReplies } from './stale.ts';

/** Works out what goes with a conversation's fact or message, and the texts that its summary must lose. */
async function lossOf(sql: store.Sql, parties: Present, id: string): Promise<memory.Loss & { texts: string[] }> {
  const space = spacesOf(parties).written;
  const fact = await memory.findFactIn(sql, space, id);
  if (fact) return { ...(await memory.lossOfFact(sql, fact, speakersOf(parties))), texts: [fact.text] };
  const stored = await store.findMessage(sql, id);
  const message = found(stored?.conversationId === parties.conversation.id ? stored : null, 'memory', id);
  const described = message.attachments.map(({ description = '' }) => description.slice(0, 1000));
  const loss = await memory.lossOfMessage(sql, space, message);
  return { ...loss, texts: [message.text, ...described, ...loss.facts.map(({ text }) => text)] };
}

/**
 * Forgets a memory of a conversation. Its traces and any draft under way go too, since their prompts may contain the
 * memory.
 */
async function forgetInConversation(locked: LockedConversation, id: string): Promise<void> {
  const { tx, conversation } = locked;
  const space = spacesOf(locked).written;
  const loss = await lossOf(tx, locked, id);
  await memory.forget(tx, space, loss);
  const gone = loss.texts.join('\n');
  markForgotten(locked, await memory.withoutMention(tx, space, conversation.summary, gone, speakersOf(locked)));
  await store.deleteTraces(tx, conversation.id);
  await store.hideCalls(tx, conversation.id);
  await dropDraft(locked);
}

const FROM_SEED =
  "This fact was made from the persona's seed, which is in every prompt, so deleting it would not make the persona forget. " +
  'Edit the seed instead: leave the fact out, or say what is true. The facts and the biography are then made again.';

/** Finds one of a persona's own facts, and refuses one that cannot be forgotten. */
async function ownFactToForget(sql: store.Sql, personaKey: string, id: string): Promise<memory.Fact> {
  const fact = found(await memory.findFactIn(sql, personaKey, id), 'memory', id);
  if (fact.origin === 'seed') throw new KithError('fact_from_seed', FROM_SEED);
  return fact;
}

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
  const { value, due } = await withPersona(engine, personaId, async (locked) => {
    const fact = await ownFactToForget(locked.tx, locked.persona.key, id);
    await memory.deleteFacts(locked.tx, [fact.id]);
    return { fact, replying: await dropOwnDrafts(locked, fact.id) };
  });
  const { fact, replying } = value;
  due.push(...(await stopReplies(engine, replying)));
  for (let after: string | undefined = ''; after !== undefined; )
    after = await store.deleteTracesWith(engine.db, fact.space, traceSearchTexts(fact), after);
  return { value: undefined, due };
}

export function forgetMemory(engine: Engine, { of, id }: Scope, memoryId: string): Promise<Result<void>> {
  return of === 'persona'
    ? forgetOwnFact(engine, id, memoryId)
    : withConversation(engine, id, (locked) => forgetInConversation(locked, memoryId));
}

/** Says what `forgetMemory` would delete and hide, and refuses what that would refuse. It only reads, and takes no lock. */
export async function previewForgetting(engine: Engine, scope: Scope, memoryId: string): Promise<Forgetting> {
  const { db } = engine;
  const parties = await partiesOf(engine, scope);
  if (!parties.conversation)
    return { facts: [toMemory(await ownFactToForget(db, parties.persona.key, memoryId))], messages: [] };
  const loss = await lossOf(db, parties, memoryId);
  const messages = await memory.messagesLost(db, loss);
  return {
    facts: loss.facts.map(toMemory),
    messages: messages.map((message) => toMemory({ ...message, kind: 'message' })),
  };
}
