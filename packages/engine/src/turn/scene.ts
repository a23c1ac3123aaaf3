import type { Scene } from '@kith/brain';
import { addDays, blocksOn, instantAt, localTime, presenceAt, type Turn } from '@kith/core';
import { estimateTokens } from '@kith/models';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { userNameOf } from '../memory/reach.ts';
import { ALWAYS_SHOWN } from '../memory/recollect.ts';
import { promptBudget } from '../models/ask.ts';
import { characterOf } from '../persona/character.ts';

export interface LoadedScene extends Scene {
  pending: store.MessageRow[];
  /** Messages have left the prompt that no summary covers yet. */
  needsSummary: boolean;
}

const MAX_HISTORY = 200;
/** What a line's speaker and time cost. */
const LINE_TOKENS = 12;
/** The history's start moves in steps of this many `seq`, so that the prompt's prefix stays cacheable for many turns. */
const STEP = 128;

/** Where the history starts, if it may take half of the prompt. */
function startOf(history: store.MessageRow[], budget: number): number {
  let start = history.length;
  for (let tokens = 0; start > 0; start--) {
    tokens += estimateTokens((history[start - 1] as store.MessageRow).text) + LINE_TOKENS;
    if (tokens > budget / 2) break;
  }
  if (start === 0 && history.length < MAX_HISTORY) return 0;
  const stepOf = (index: number): number => Math.floor((history[index]?.seq ?? 0) / STEP);
  const aligned = history.findIndex((_, index) => index >= start && index > 0 && stepOf(index) !== stepOf(index - 1));
  const nearby = aligned >= 0 && aligned - start <= (history.length - start) / 3;
  return Math.max(0, Math.min(nearby ? aligned : start, history.length - ALWAYS_SHOWN));
}

/** Undefined if the persona was deleted meanwhile. */
export async function loadScene(
  engine: Engine,
  snapshot: store.Snapshot,
  turn: Turn,
): Promise<LoadedScene | undefined> {
  const { db, clock } = engine;
  const { conversation, life, user } = snapshot;
  const now = clock.now();
  const today = localTime(now, life.timezone).date;
  const summarizes = snapshot.persona.memory === 'auto';
  // Yesterday and today, the last exchange however old, and whatever the summary does not cover yet.
  const window = {
    since: instantAt(addDays(today, -1), 0, life.timezone),
    afterSeq: summarizes ? conversation.sleptSeq : conversation.seq,
    least: ALWAYS_SHOWN,
  };
  const [persona, { messages, more }, pending, recalled] = await Promise.all([
    store.findPersonaByKey(db, conversation.personaKey),
    store.recentHistory(db, conversation.id, MAX_HISTORY, window),
    store.unsettledMessages(db, conversation.id, turn.id),
    store.loadRecalled(db, conversation.id),
  ]);
  if (!persona) return undefined;

  const start = startOf(messages, promptBudget({ engine, persona }));
  const history = messages.slice(start);
  const shown = new Set(history.map(({ id }) => id));
  return {
    persona: characterOf(persona),
    user: { name: userNameOf(snapshot), minor: user.minor },
    crisis: turn.progress.urgent,
    now,
    presence: presenceAt(life, now),
    days: [-1, 0, 1].map((offset) => addDays(today, offset)).map((date) => ({ date, blocks: blocksOn(life, date) })),
    memories: recalled.filter(({ id }) => !shown.has(id)),
    summary: summarizes ? conversation.summary : null,
    omitted: more || start > 0,
    needsSummary: (messages[start - 1]?.seq ?? 0) > conversation.sleptSeq,
    history,
    pending,
    opening: turn.progress.opening,
    unsent: turn.progress.unsent,
    context: [
      ...new Set([conversation.context, ...pending.map((message) => message.context)].flatMap((text) => text || [])),
    ],
  };
}
