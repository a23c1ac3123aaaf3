import { DAY, type DueStep, found, type Instant, iso, type KithEvent, NewMessage } from '@kith/contracts';
import { crisisLanguage, nextAvailable, presenceAt, type Turn, toAvailability } from '@kith/core';
import { backdateFacts, indexTerms } from '@kith/memory';
import * as store from '@kith/store';
import { spacesOf } from '../conversation/audience.ts';
import { type LockedConversation, withConversation } from '../conversation/lock.ts';
import { markFlagged } from '../conversation/state/screening.ts';
import { type Engine, observe } from '../engine.ts';
import { refusalOf, requestOpener } from '../openers/request.ts';
import { checkForCrisis, raiseCrisis } from '../safety/crisis.ts';
import { STEPS } from '../steps/handlers.ts';
import type { JumpingEngine } from '../steps/jump.ts';
import { applyEffects, applyToTurn, assignTurn, commitStep } from '../transition/apply.ts';
import { receiveMessage } from '../turn/accept.ts';
import { composeDraft } from '../turn/compose.ts';
import { isStaleOrPaused, storeDraft, withLockForDraft } from '../turn/draft.ts';
import { loadSources } from '../turn/scene.ts';
import { adoptHistory, type PastLine, pairUp } from './history.ts';
import { indexPending, runStepToEnd } from './run-step.ts';
import { LIBRARY_MARKER, type Session, withSession } from './session.ts';

export interface InlineRequest {
  personaId: string;
  userId: string;
  history: PastLine[];
  /** Gives the current history. It is called after each draft, to find messages that have made the draft stale. */
  latest?: (() => Promise<PastLine[]>) | undefined;
}

export interface InlineResult {
  events: KithEvent[];
  memories: string[];
  /** The latest time that the caller gave, from which delays count. */
  since: Instant;
  blocked?: { reason: string; until: string | null };
}

/** The history is checked for new messages this often. After that a draft goes out as it is, as in a service. */
const MAX_HISTORY_CHECKS = 2;

/** Gives a turn to a message that an earlier call stored and did not answer. */
async function receiveAgain(locked: LockedConversation, message: store.StoredLine): Promise<void> {
  const { tx, conversation } = locked;
  const crisis = crisisLanguage(message.text);
  const { turn, effectsAfter } = await assignTurn(locked, { type: 'message', urgent: crisis !== null });
  await store.reopenMessage(tx, message.id, turn.id);
  markFlagged(locked, Math.min(conversation.flaggedSeq, message.seq - 1));
  await checkForCrisis(locked, turn, message, crisis);
  await applyEffects(locked, effectsAfter);
}

/** Accepts a message as a service would, and then gives it the time at which the caller says that it was written. */
async function receiveNew(locked: LockedConversation, { metadata }: Session, { text, at }: PastLine): Promise<void> {
  const { tx, persona, conversation } = locked;
  const posted = NewMessage.parse({ personaId: persona.id, userId: conversation.userId, text, metadata });
  const { id } = await receiveMessage(locked, posted, { crisis: crisisLanguage(text), callerFloods: false });
  await store.backdateMessage(tx, id, at, indexTerms(posted.text, at, persona));
  await backdateFacts(tx, spacesOf(locked).written, id, at, persona);
}

/**
 * Sends crisis resources for a crisis in the last day's history that no call has seen, even though the chat has moved
 * on.
 */
async function raiseMissedCrisis(locked: LockedConversation, unseen: PastLine[]): Promise<void> {
  const language = unseen
    .filter(({ author, at }) => author === 'user' && at > locked.now - DAY)
    .map(({ text }) => crisisLanguage(text))
    .findLast(Boolean);
  if (language)
    await raiseCrisis(locked, null, [{ id: LIBRARY_MARKER, seq: locked.conversation.seq }], {
      source: 'phrase',
      language,
    });
}

function takeHistory(session: Session, past: PastLine[], pending: PastLine[]): Promise<{ value: LockedConversation }> {
  return withConversation(session.engine, session.id, async (locked) => {
    const stored = await adoptHistory(locked, past, pending, Infinity);
    observe(locked.engine, 'persona.availability.refreshed', toAvailability(presenceAt(locked.life, locked.now)));
    await raiseMissedCrisis(
      locked,
      past.filter((line) => !stored.has(line)),
    );
    for (const line of pending) {
      const message = stored.get(line);
      await (message ? receiveAgain(locked, message) : receiveNew(locked, session, line));
    }
    return locked;
  });
}

/** Tells whether the turn waits for something that only a later call can find changed. */
function isBlocked({ state, progress }: Turn): boolean {
  const away = progress.timedFor?.mode === 'offline' || progress.timedFor?.mode === 'paused';
  return state === 'waiting' && (away || progress.modelFailingSince !== null || progress.overBudgetUntil !== null);
}

/**
 * Accepts the user's messages in `latest` that are not in `known`, and adds them to `known`. Gives the time from which
 * delays now count.
 */
async function receiveLatest(
  session: Session,
  latest: PastLine[],
  known: PastLine[],
  since: Instant,
): Promise<Instant> {
  const { engine, id } = session;
  const seen = pairUp(latest, known);
  const newest = known.at(-1)?.at ?? since;
  const fresh = latest.filter((line) => line.author === 'user' && line.at >= newest && !seen.has(line));
  if (fresh.length === 0) return since;
  const now = fresh.reduce((last, { at }) => Math.max(last, at), since);
  engine.clock.set(Math.max(engine.clock.now(), now));
  await withConversation(engine, id, async (locked) => {
    for (const line of fresh) await receiveNew(locked, session, line);
  });
  known.push(...fresh);
  return now;
}

/** Runs the `draft` step without actions and without sending, so that the caller can still make the draft stale. */
async function draftWithoutSending(engine: Engine, step: DueStep): Promise<unknown> {
  const sources = await loadSources(engine, step);
  if (!sources?.snapshot.turn || sources.snapshot.revision !== step.revision) return;
  if (isStaleOrPaused(sources.snapshot))
    return commitStep(engine, step, (locked) => applyToTurn(locked, { type: 'skipped' }));
  const drafted = await composeDraft(
    engine,
    step,
    { ...sources, actions: [], calls: [], textOnly: true },
    sources.snapshot.turn,
  );
  return withLockForDraft(engine, step, (locked) => storeDraft(locked, step, drafted));
}

/** Runs the open turn to its end, jumping the clock from step to step. It stops early if the turn is blocked. */
async function runTurn(session: Session, { history, latest }: InlineRequest): Promise<InlineResult> {
  const { engine, id, events, steps } = session;
  const { db, clock } = engine;
  const known = [...history];
  const result: InlineResult = { events, memories: [], since: clock.now() };
  for (let checks = 0; ; ) {
    await runStepToEnd(engine, id, 'screen', { ignore: () => true });
    const snapshot = found(await store.loadSnapshot(db, id, clock.now()), 'conversation', id);
    const { turn, revision } = snapshot;
    if (!turn) {
      const spaces = spacesOf(snapshot);
      for (const space of [spaces.written, spaces.persona]) await indexPending(engine, space);
      return result;
    }
    if (isBlocked(turn)) {
      const deferral = events.findLast((event) => event.type === 'turn.deferred')?.data;
      // A deferral's own time includes a reply delay, which the next call would add again.
      const until = iso(turn.progress.timedFor?.backAt ?? null) ?? deferral?.until ?? null;
      return { ...result, blocked: { reason: deferral?.reason ?? 'paused', until } };
    }
    // Any other revision is from a change to the persona, which wakes its waiting turns to time them again.
    const ownStep = [...steps.values()].find((step) => step.revision === revision);
    const step = ownStep ?? (await store.turnStepOf(db, id));
    if (!step) throw new Error('An open turn has no step.');
    if (ownStep) clock.set(Math.max(clock.now(), ownStep.dueAt));
    if (step.kind !== 'draft') {
      await STEPS[step.kind as 'recall' | 'send'].run(engine, step);
      continue;
    }
    result.memories = (await store.loadDraftNotes(db, id, clock.now()))?.recalled.map(({ text }) => text) ?? [];
    await draftWithoutSending(engine, step);
    if (latest && checks++ < MAX_HISTORY_CHECKS)
      result.since = await receiveLatest(session, await latest(), known, result.since);
  }
}

/** Answers the user's messages at the end of the history, with no queue. `finish` may throw, to fail the call. */
export function answerInline<T>(
  engine: JumpingEngine,
  request: InlineRequest,
  finish: (result: InlineResult) => T,
): Promise<T> {
  const { personaId, userId, history } = request;
  const split = history.findLastIndex(({ author }) => author === 'persona') + 1;
  return withSession(engine, personaId, userId, async (session) => {
    await takeHistory(session, history.slice(0, split), history.slice(split));
    return finish(await runTurn(session, request));
  });
}

function whyNoOpener(locked: LockedConversation): InlineResult['blocked'] {
  const { persona, conversation, life, now } = locked;
  if (refusalOf(locked)) return { reason: 'openers_refused', until: null };
  if (persona.paused || conversation.paused) return { reason: 'paused', until: null };
  const presence = presenceAt(life, now);
  if (presence.mode !== 'offline') return undefined;
  return { reason: 'offline', until: iso(nextAvailable(life, presence)?.from ?? null) };
}

/** Has the persona write first, with no queue. */
export function openInline<T>(
  engine: JumpingEngine,
  request: InlineRequest & { instruction?: string | undefined },
  finish: (result: InlineResult) => T,
): Promise<T> {
  const now = engine.clock.now();
  return withSession(engine, request.personaId, request.userId, async (session) => {
    const blocked = whyNoOpener((await takeHistory(session, request.history, [])).value);
    if (blocked) return finish({ events: session.events, memories: [], since: now, blocked });
    const { value } = await requestOpener(session.engine, session.id, {
      instruction: request.instruction,
      clientId: LIBRARY_MARKER,
      at: now,
    });
    await runStepToEnd(session.engine, `${session.id}.${value.turnId}`, 'open');
    return finish(await runTurn(session, request));
  });
}
