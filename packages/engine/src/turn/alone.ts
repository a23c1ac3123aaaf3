import { type DueStep, type Instant, type KithEvent, NewMessage } from '@kith/contracts';
import * as store from '@kith/store';
import { holdConversation, holdConversationOf } from '../conversation/hold.ts';
import { storePast } from '../memory/history.ts';
import { STEPS } from '../steps/handlers.ts';
import type { JumpingEngine } from '../steps/jump.ts';
import { receiveMessage } from './accept.ts';

export interface PastLine {
  author: 'user' | 'persona';
  text: string;
  at: Instant;
}

/** The caller's history is the truth: it replaces what is stored from its first line on, and any turn left open. */
function adoptHistory(
  engine: JumpingEngine,
  personaId: string,
  userId: string,
  past: PastLine[],
  since: Instant,
): Promise<{ value: string }> {
  return holdConversationOf(engine, personaId, userId, async (held) => {
    const { tx, conversation } = held;
    await store.discardTurns(tx, conversation.id);
    await store.deleteMessagesSince(tx, conversation.id, since);
    await storePast(held, past);
    conversation.failedTurnId = null;
    conversation.lastMessageAt = past.at(-1)?.at ?? Math.min(conversation.lastMessageAt ?? since, since);
    conversation.lastReplyAt = past.findLast(({ author }) => author === 'persona')?.at ?? null;
    return conversation.id;
  });
}

const HELD_BY = ['offline', 'paused', 'model_unavailable', 'budget'];

/** Runs one whole turn with no queue, jumping the clock from step to step. It stops early if the turn is held. */
export async function answerAlone(
  engine: JumpingEngine,
  personaId: string,
  userId: string,
  history: PastLine[],
): Promise<{ events: KithEvent[]; memories: string[] }> {
  const { db, clock } = engine;
  const split = history.findLastIndex(({ author }) => author === 'persona') + 1;
  const since = history.reduce((earliest, { at }) => Math.min(earliest, at), clock.now());
  const { value: id } = await adoptHistory(engine, personaId, userId, history.slice(0, split), since);

  for (const { text, at } of history.slice(split)) {
    await holdConversation(engine, id, (held) =>
      receiveMessage(held, NewMessage.parse({ personaId, userId, text }), at),
    );
  }
  let memories: string[] = [];
  for (;;) {
    const events = await store.eventsOfConversation(db, id);
    const step: DueStep | undefined = await store.turnStepOf(db, id);
    const held = events.some((event) => event.type === 'turn.deferred' && HELD_BY.includes(event.data.reason));
    if (!step || held) return { events, memories };
    clock.set(Math.max(clock.now(), step.dueAt));
    if (step.kind === 'draft') memories = (await store.loadRecalled(db, id)).map(({ text }) => text);
    await STEPS[step.kind as 'recall' | 'draft' | 'send'].run(engine, step);
  }
}
