import { type Forgetting, found, KithError, type Result } from '@kith/contracts';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { type Present, spacesOf } from '../conversation/audience.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { everySeat } from '../conversation/seats.ts';
import { markForgotten } from '../conversation/state/sleep.ts';
import { withdrawDigests } from '../conversation/withdraw-digests.ts';
import type { Engine } from '../engine.ts';
import { withPersona } from '../persona/lock.ts';
import { toMemory } from './memories.ts';
import { namesOf, speakersAround } from './people.ts';
import { type ChatScope, type MemoryScope, partiesOf, withChat } from './scope.ts';
import { speakersOf } from './search.ts';
import { dropOwnDrafts, dropTurnWork, forgetInDirectChats, stopReplies } from './stale.ts';
import { asInTraces, deleteTracesQuoting } from './traces.ts';

interface Loss extends memory.Loss {
  /** The texts that the summary must lose. */
  texts: string[];
  speakers: memory.Speakers;
}

async function speakersFor(
  sql: store.Sql,
  parties: Present,
  gone: memory.Fact | store.MessageRow,
): Promise<memory.Speakers> {
  if (!parties.room) return speakersOf(parties);
  const nameOf = await namesOf(sql, parties.room, 'space' in gone ? [gone] : []);
  return speakersAround(gone, nameOf(gone), parties);
}

/** Works out what goes with a conversation's fact or message. */
async function lossOf(sql: store.Sql, parties: Present, id: string): Promise<Loss> {
  const space = spacesOf(parties).written;
  const fact = await memory.findFactIn(sql, space, id);
  if (fact) {
    const speakers = await speakersFor(sql, parties, fact);
    return { ...(await memory.lossOfFact(sql, fact, speakers)), texts: [fact.text], speakers };
  }
  const stored = await store.findMessage(sql, id);
  const message = found(stored?.conversationId === parties.conversation.id ? stored : null, 'memory', id);
  const described = message.attachments.map(({ description = '' }) => description.slice(0, 1000));
  const loss = await memory.lossOfMessage(sql, space, message);
  const texts = [message.text, ...described, ...loss.facts.map(({ text }) => text)];
  return { ...loss, texts, speakers: await speakersFor(sql, parties, message) };
}

/**
 * Forgets a memory of a conversation. Its traces and any draft under way go too, since their prompts may contain the
 * memory. Gives the ids of the messages that it hid.
 */
async function forgetInConversation(locked: LockedConversation, id: string): Promise<string[]> {
  const { tx, conversation } = locked;
  const space = spacesOf(locked).written;
  const loss = await lossOf(tx, locked, id);
  await memory.forget(tx, space, loss);
  await withdrawDigests(locked, loss.messageIds);
  const gone = loss.texts.join('\n');
  markForgotten(locked, await memory.withoutMention(tx, space, conversation.summary, gone, loss.speakers));
  for (const seat of await everySeat(locked)) await dropTurnWork(seat);
  return loss.messageIds;
}

async function forgetInChat(engine: Engine, scope: ChatScope, id: string): Promise<Result<void>> {
  const { value, due } = await withChat(engine, scope, async (locked) => ({
    hidden: await forgetInConversation(locked, id),
    room: locked.room,
  }));
  if (value.room) due.push(...(await forgetInDirectChats(engine, value.room, value.hidden)));
  return { value: undefined, due };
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
  // Recall lists a fact by its id, and an action's result has its text.
  await deleteTracesQuoting(engine.db, fact.space, [fact.id, ...asInTraces(fact.text.slice(0, 300), 12)]);
  return { value: undefined, due };
}

export function forgetMemory(engine: Engine, scope: MemoryScope, memoryId: string): Promise<Result<void>> {
  return scope.of === 'persona' ? forgetOwnFact(engine, scope.id, memoryId) : forgetInChat(engine, scope, memoryId);
}

/** Says what `forgetMemory` would delete and hide, and refuses what that would refuse. It only reads, and takes no lock. */
export async function previewForgetting(engine: Engine, scope: MemoryScope, memoryId: string): Promise<Forgetting> {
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
