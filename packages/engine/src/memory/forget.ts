import { found, KithError, type Result } from '@kith/contracts';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { type Held, holdConversation, holdIfThere } from '../conversation/hold.ts';
import type { Engine } from '../engine.ts';
import type { Scope } from '../persona/availability.ts';
import { holdPersona } from '../persona/hold.ts';
import { transition } from '../turn/transition.ts';
import { speakersOf } from './reach.ts';

async function factIn(tx: store.Sql, space: string, id: string): Promise<memory.Fact | undefined> {
  return (await memory.findFacts(tx, [id])).find((fact) => fact.space === space);
}

/** Forgets a fact or a message, and gives the texts that went. */
async function forgetFactOrMessage(held: Held, id: string): Promise<string[]> {
  const { tx, conversation } = held;
  const fact = await factIn(tx, conversation.id, id);
  if (fact) {
    await memory.forgetFact(tx, fact, speakersOf(held));
    return [fact.text];
  }
  const stored = await store.findMessage(tx, id);
  const message = found(stored?.conversationId === conversation.id ? stored : null, 'memory', id);
  const described = message.attachments.map(({ description = '' }) => description.slice(0, 1000));
  return [message.text, ...described, ...(await memory.forgetMessage(tx, conversation.id, message))];
}

/** The traces go too, since their prompts hold it, and so does a draft that is under way. */
async function forgetInConversation(held: Held, id: string): Promise<void> {
  const { tx, conversation, turn } = held;
  const gone = (await forgetFactOrMessage(held, id)).join('\n');
  conversation.summary = await memory.withoutMention(tx, conversation.id, conversation.summary, gone, speakersOf(held));
  conversation.forgettings += 1;
  await store.deleteTraces(tx, conversation.id);
  await store.hideCalls(tx, conversation.id);
  if (turn) turn.progress.unsent = [];
  await transition(held, { type: 'interjection' });
}

const FROM_SEED =
  "This fact was made from the persona's seed, which is in every prompt, so deleting it would not make the persona forget. " +
  'Edit the seed instead: leave the fact out, or say what is true. The facts and the biography are then made again.';

/** A trace names a recalled fact by its id, and one that an action found by its text, which JSON may have escaped in places. */
function signsOf({ id, text }: memory.Fact): string[] {
  const [longest = ''] = text
    .slice(0, 300)
    .split(/["\\<[\p{C}]/u)
    .sort((a, b) => b.length - a.length);
  return longest.length >= 12 ? [id, longest] : [id];
}

/** Drafts go in the same commit as the fact. Replies that have begun, and traces, follow with no lock on the persona. */
async function forgetOwnFact(engine: Engine, personaId: string, id: string): Promise<Result<void>> {
  const { value, due } = await holdPersona(engine, personaId, async ({ tx, persona, now, due: steps }) => {
    const fact = found(await factIn(tx, persona.key, id), 'memory', id);
    if (fact.origin === 'seed') throw new KithError('fact_from_seed', FROM_SEED);
    await memory.deleteFacts(tx, [fact.id]);
    steps.push(...(await store.dropDrafts(tx, persona.key, now)));
    await store.clearSearches(tx, persona.key);
    return { fact, speaking: await store.recalling(tx, persona.key, fact.id) };
  });
  const { fact, speaking } = value;
  for (const conversationId of speaking) {
    const stopped = await holdIfThere(engine, conversationId, (held) => transition(held, { type: 'interjection' }));
    due.push(...(stopped?.due ?? []));
  }
  for (let after: string | undefined = ''; after !== undefined; )
    after = await store.deleteTracesWith(engine.db, fact.space, signsOf(fact), after);
  return { value: undefined, due };
}

export function forgetMemory(engine: Engine, { of, id }: Scope, memoryId: string): Promise<Result<void>> {
  return of === 'persona'
    ? forgetOwnFact(engine, id, memoryId)
    : holdConversation(engine, id, (held) => forgetInConversation(held, memoryId));
}
