import type { Scene } from '@kith/brain';
import { addDays, blocksOn, localTime, presenceAt, type Turn } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { characterOf } from '../persona/character.ts';

const HISTORY = 50;

/** Undefined if the persona was deleted meanwhile. */
export async function loadScene(
  { db, clock }: Engine,
  { conversation, life, user }: store.Snapshot,
  turn: Turn,
): Promise<(Scene & { pending: store.MessageRow[] }) | undefined> {
  const [persona, history, pending, memories] = await Promise.all([
    store.findPersonaByKey(db, conversation.personaKey),
    store.recentHistory(db, conversation.id, HISTORY),
    store.unsettledMessages(db, conversation.id, turn.id),
    store.loadRecalled(db, conversation.id),
  ]);
  if (!persona) return undefined;
  const now = clock.now();
  const today = localTime(now, life.timezone).date;
  return {
    persona: characterOf(persona),
    user: { name: conversation.userName ?? user.name, minor: user.minor },
    crisis: turn.progress.urgent,
    now,
    presence: presenceAt(life, now),
    days: [-1, 0, 1].map((offset) => addDays(today, offset)).map((date) => ({ date, blocks: blocksOn(life, date) })),
    memories,
    history,
    pending,
    opening: turn.progress.opening,
    unsent: turn.progress.unsent,
    context: [
      ...new Set([conversation.context, ...pending.map((message) => message.context)].flatMap((text) => text || [])),
    ],
  };
}
