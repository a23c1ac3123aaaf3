import { DAY, found, type Instant, iso, type KithEvent, NewMessage } from '@kith/contracts';
import { crisisLanguage, nextReachable, presenceAt, type Turn, toAvailability } from '@kith/core';
import * as store from '@kith/store';
import { drain, embedPending } from '../alone/drain.ts';
import { adoptHistory, type PastLine, pairUp } from '../alone/history.ts';
import { MARK, type Visit, visiting } from '../alone/visit.ts';
import { type Held, holdConversation } from '../conversation/hold.ts';
import { observe } from '../engine.ts';
import { isOn } from '../models/call.ts';
import { refusalOf, requestOpener } from '../openers/request.ts';
import { raiseCrisis } from '../safety/crisis.ts';
import { STEPS } from '../steps/handlers.ts';
import type { JumpingEngine } from '../steps/jump.ts';
import { receiveMessage } from './accept.ts';
import { draft } from './draft.ts';
import { transition } from './transition.ts';

export interface Talk {
  personaId: string;
  userId: string;
  history: PastLine[];
  /** Is asked after each draft, to find messages that have made it stale. */
  latest?: (() => Promise<PastLine[]>) | undefined;
}

export interface Talked {
  events: KithEvent[];
  memories: string[];
  /** When the caller last told the time: delays count from here. */
  since: Instant;
  blocked?: { reason: string; until: string | null };
}

/** As in a service, a draft goes out as it is after this many rewrites. */
const MAX_LOOKS = 2;

/** A message that an earlier call stored, and that is still to be answered. */
async function receiveAgain(held: Held, message: store.StoredLine): Promise<void> {
  const { tx, conversation, now } = held;
  const crisis = crisisLanguage(message.text);
  async function receive(turn: Turn): Promise<void> {
    await store.reopenMessage(tx, message.id, turn.id);
    conversation.flaggedSeq = Math.min(conversation.flaggedSeq, message.seq - 1);
    if (crisis) await raiseCrisis(held, turn, message, 'phrase', crisis);
    else if (isOn(held, 'safety')) {
      const added = await store.ensureStep(tx, { kind: 'screen', subject: conversation.id, dueAt: now, lane: 'live' });
      if (added.length > 0) conversation.screenedSeq = message.seq - 1;
    }
  }
  await transition(held, { type: 'message', urgent: crisis !== null }, { receive });
}

async function receiveNew(held: Held, { metadata }: Visit, { text, at }: PastLine): Promise<void> {
  const posted = NewMessage.parse({ personaId: held.persona.id, userId: held.conversation.userId, text, metadata });
  await receiveMessage(held, posted, { crisis: crisisLanguage(text), at });
}

/** A crisis of the last day that no call has seen is still answered, though the chat has moved on. */
async function catchUp(held: Held, unseen: PastLine[]): Promise<void> {
  const language = unseen
    .filter(({ author, at }) => author === 'user' && at > held.now - DAY)
    .map(({ text }) => crisisLanguage(text))
    .findLast(Boolean);
  if (language) await raiseCrisis(held, null, { id: MARK, seq: held.conversation.seq }, 'phrase', language);
}

function takeHistory(visit: Visit, past: PastLine[], pending: PastLine[]): Promise<{ value: Held }> {
  return holdConversation(visit.engine, visit.id, async (held) => {
    const twins = await adoptHistory(held, past, pending, Infinity);
    observe(held.engine, 'persona.availability.refreshed', toAvailability(presenceAt(held.life, held.now)));
    await catchUp(
      held,
      past.filter((line) => !twins.has(line)),
    );
    for (const line of pending) {
      const twin = twins.get(line);
      await (twin ? receiveAgain(held, twin) : receiveNew(held, visit, line));
    }
    return held;
  });
}

/** Whether only a later call can move the turn on. */
function isHeld({ state, progress }: Turn): boolean {
  const away = progress.timedFor?.mode === 'offline' || progress.timedFor?.mode === 'paused';
  return state === 'waiting' && (away || progress.modelFailingSince !== null || progress.withheldUntil !== null);
}

/** Hands the turn the user's messages that came after `known`, and adds them to it. */
async function lookAgain(visit: Visit, latest: PastLine[], known: PastLine[], since: Instant): Promise<Instant> {
  const { engine, id } = visit;
  const seen = pairUp(latest, known);
  const newest = known.at(-1)?.at ?? since;
  const fresh = latest.filter((line) => line.author === 'user' && line.at >= newest && !seen.has(line));
  if (fresh.length === 0) return since;
  const now = fresh.reduce((last, { at }) => Math.max(last, at), since);
  engine.clock.set(Math.max(engine.clock.now(), now));
  await holdConversation(engine, id, async (held) => {
    for (const line of fresh) await receiveNew(held, visit, line);
  });
  known.push(...fresh);
  return now;
}

/** Runs the open turn to its end, jumping the clock from step to step. It stops early if the turn is held. */
async function playOut(visit: Visit, { history, latest }: Talk): Promise<Talked> {
  const { engine, id, events, steps } = visit;
  const { db, clock } = engine;
  const known = [...history];
  const talked: Talked = { events, memories: [], since: clock.now() };
  for (let looks = 0; ; ) {
    await drain(engine, id, 'screen', () => true);
    const { turn, revision, persona } = found(await store.loadSnapshot(db, id, clock.now()), 'conversation', id);
    if (!turn) {
      for (const space of [id, persona.key]) await embedPending(engine, space);
      return talked;
    }
    if (isHeld(turn)) {
      const deferral = events.findLast((event) => event.type === 'turn.deferred')?.data;
      // A deferral's own time includes a reply delay, which the next call would add again.
      const until = iso(turn.progress.timedFor?.backAt ?? null) ?? deferral?.until ?? null;
      return { ...talked, blocked: { reason: deferral?.reason ?? 'paused', until } };
    }
    // Any other revision is from a change to the persona, which wakes its waiting turns to time them again.
    const own = [...steps.values()].find((step) => step.revision === revision);
    const step = own ?? (await store.turnStepOf(db, id));
    if (!step) throw new Error('An open turn has no step.');
    if (own) clock.set(Math.max(clock.now(), own.dueAt));
    if (step.kind !== 'draft') {
      await STEPS[step.kind as 'recall' | 'send'].run(engine, step);
      continue;
    }
    talked.memories = (await store.loadDraftNotes(db, id, clock.now()))?.recalled.map(({ text }) => text) ?? [];
    // No bubble goes out before the caller has had its chance to make the draft stale.
    await draft(engine, step, undefined, true);
    if (latest && looks++ < MAX_LOOKS) talked.since = await lookAgain(visit, await latest(), known, talked.since);
  }
}

/** Answers the user's messages at the end of the history, with no queue. `finish` may throw, to fail the call. */
export function answerAlone<T>(engine: JumpingEngine, talk: Talk, finish: (talked: Talked) => T): Promise<T> {
  const { personaId, userId, history } = talk;
  const split = history.findLastIndex(({ author }) => author === 'persona') + 1;
  return visiting(engine, personaId, userId, async (visit) => {
    await takeHistory(visit, history.slice(0, split), history.slice(split));
    return finish(await playOut(visit, talk));
  });
}

function whyNoOpener(held: Held): Talked['blocked'] {
  const { persona, conversation, life, now } = held;
  if (refusalOf(held)) return { reason: 'openers_refused', until: null };
  if (persona.paused || conversation.paused) return { reason: 'paused', until: null };
  const presence = presenceAt(life, now);
  if (presence.mode !== 'offline') return undefined;
  return { reason: 'offline', until: iso(nextReachable(life, presence)?.from ?? null) };
}

/** Has the persona write first, with no queue. */
export function openAlone<T>(
  engine: JumpingEngine,
  talk: Talk & { instruction?: string | undefined },
  finish: (talked: Talked) => T,
): Promise<T> {
  const now = engine.clock.now();
  return visiting(engine, talk.personaId, talk.userId, async (visit) => {
    const blocked = whyNoOpener((await takeHistory(visit, talk.history, [])).value);
    if (blocked) return finish({ events: visit.events, memories: [], since: now, blocked });
    const { value } = await requestOpener(visit.engine, visit.id, {
      instruction: talk.instruction,
      clientId: MARK,
      at: now,
    });
    await drain(visit.engine, `${visit.id}.${value.turnId}`, 'open');
    return finish(await playOut(visit, talk));
  });
}
