import { type Instant, iso, MINUTE } from '@kith/contracts';
import { nextAvailable, type Presence, presenceAt } from '../availability.ts';
import { DEBOUNCE, replyDelayMs, STAYS_IN_CHAT } from '../timing.ts';
import { addEffect, type Change, schedule, trace } from './change.ts';
import type { Progress, Turn } from './types.ts';

type Timing = NonNullable<Progress['timedFor']>;

interface WaitStart extends Timing {
  presence: Presence;
  back: Presence | null;
}

/** Gives the mode and pace that would time a wait which began now. */
function waitStartOf({ at }: Change, turn: Turn): WaitStart {
  const presence = presenceAt(at.life, at.now);
  const pace = turn.progress.urgent ? 'instant' : at.pace;
  const plain = { presence, pace, back: null, backAt: null };
  if (at.paused) return { ...plain, mode: 'paused' };
  if (turn.progress.urgent || turn.progress.opening || turn.progress.redo)
    return { ...plain, pace: 'instant', mode: 'online' };
  if (presence.mode === 'offline') {
    const back = nextAvailable(at.life, presence);
    return { ...plain, mode: 'offline', back, backAt: back?.from ?? null };
  }
  // A persona that replied lately is still in the chat, unless it has itself announced that it is busy.
  const inChat = presence.source !== 'tool' && at.lastReplyAt !== null && at.now - at.lastReplyAt < STAYS_IN_CHAT;
  return { ...plain, mode: inChat ? 'online' : presence.mode };
}

function endOfWait({ at }: Change, { mode, pace, presence, back, backAt }: WaitStart): Instant | null {
  if (mode === 'paused') return null;
  const tempo = { pace, speed: at.speed };
  if (mode === 'offline')
    return back && backAt !== null ? backAt + replyDelayMs({ ...tempo, mode: back.mode }, at.random) : null;
  const previousMs = at.lastReplyAt === null ? null : at.now - at.lastReplyAt;
  const end =
    at.now + replyDelayMs({ ...tempo, previousMs, mode: mode === presence.mode ? mode : 'glance' }, at.random);
  if (mode === 'online' || presence.until === null) return end;
  // Someone busy looks at the phone when the block ends, at the latest.
  return Math.min(end, presence.until + replyDelayMs({ ...tempo, mode: 'online' }, at.random));
}

export function announceDeferral(change: Change, turn: Turn, reason: string, until: Instant | null, key: string): void {
  if (turn.progress.deferral === key) return;
  turn.progress.deferral = key;
  addEffect(change, turn, { type: 'deferred', reason, until });
}

/** Gives the time at which a waiting turn's step is due, or null if the step is parked. */
export function dueAt({ readyAt, notBefore }: Progress): Instant | null {
  return readyAt === null ? null : Math.max(readyAt, notBefore);
}

export function keepWaiting(change: Change, turn: Turn): void {
  turn.state = 'waiting';
  schedule(change, turn, 'recall', dueAt(turn.progress));
}

/**
 * Times the turn's wait from now. The wait ends by `atLatest`, so that a persona that became freer never answers later
 * than it would have.
 */
export function timeWait(
  change: Change,
  turn: Turn,
  atLatest: Instant = Infinity,
  start: WaitStart = waitStartOf(change, turn),
): void {
  const { now } = change.at;
  const { mode, pace, backAt } = start;
  const end = endOfWait(change, start);
  const readyAt = end === null ? null : Math.min(end, atLatest);
  const blocked = mode === 'paused' || mode === 'offline';
  Object.assign(turn.progress, {
    readyAt,
    debounceUntil: (readyAt ?? now) + DEBOUNCE[pace].cap,
    timedFor: { mode, pace, backAt },
    filesUntil: undefined,
    modelFailingSince: blocked ? null : turn.progress.modelFailingSince,
    // Whole fleets wake together. Those turns must not crowd out chats that are under way.
    lane: blocked ? 'background' : turn.progress.lane,
  } satisfies Partial<Progress>);
  trace(change, turn, 'turn.timed', {
    why: mode,
    reason: start.presence.reason,
    pace,
    delayMs: readyAt === null ? null : readyAt - now,
    until: iso(readyAt),
  });
  if (blocked || (mode === 'do_not_disturb' && readyAt !== now))
    announceDeferral(change, turn, mode, readyAt, `${mode} ${backAt}`);
  keepWaiting(change, turn);
}

/** Extends the wait by a quiet gap after a further message, but never past `debounceUntil`. */
export function debounce(change: Change, turn: Turn): void {
  const { progress } = turn;
  const { now, pace } = change.at;
  if (progress.readyAt === null) return;
  // The user is here now, so this chat is live unless its wait is still long.
  const lane = progress.readyAt - now < MINUTE ? 'live' : progress.lane;
  const gap = progress.urgent ? 0 : DEBOUNCE[pace].gap;
  const readyAt =
    gap === 0 ? progress.readyAt : Math.max(progress.readyAt, Math.min(now + gap, progress.debounceUntil));
  if (readyAt === progress.readyAt && lane === progress.lane) return;
  Object.assign(progress, { readyAt, lane });
  keepWaiting(change, turn);
}

/**
 * Checks availability again, and tells whether the wait is over. If it is not, this schedules the turn for the right
 * time.
 */
export function waitIsOver(change: Change, turn: Turn): boolean {
  const { now } = change.at;
  const { readyAt, timedFor, notBefore } = turn.progress;
  const start = waitStartOf(change, turn);
  const blocked = start.mode === 'paused' || start.mode === 'offline';
  if (!blocked && readyAt !== null && now >= Math.max(readyAt, notBefore)) return true;

  const cameBackAsTimed =
    !blocked && timedFor?.mode === 'offline' && timedFor.backAt !== null && timedFor.backAt <= now;
  const same =
    timedFor?.mode === start.mode &&
    timedFor.backAt === start.backAt &&
    (readyAt === null || readyAt > now || !blocked);
  if ((same || cameBackAsTimed) && timedFor?.pace === start.pace) keepWaiting(change, turn);
  else timeWait(change, turn, start.mode === 'online' && readyAt !== null ? readyAt : Infinity, start);
  return false;
}
