// Decides which beats of a run are ready. A beat goes through `after`, `wait`, `until` and `when`, in that order.
import {
  type Beat,
  type BeatSkip,
  type BeatStatus,
  type BeatWait,
  type CallOutcome,
  DAY,
  type Instant,
  type Metadata,
  millisecondsIn,
  type RunBeat,
} from '@kith/contracts';
import { conditionHolds, type StoryFacts } from './conditions.ts';

/** An `until` without a `timeout` fails its run after this long, so that no run waits for ever. */
export const LONGEST_UNTIL = 30 * DAY;

/** How one beat of a run stands. It is stored as JSON. */
export interface BeatProgress {
  id: string;
  status: BeatStatus;
  waits?: BeatWait | undefined;
  /** When the wait ends at the latest. */
  dueAt?: Instant | undefined;
  skipped?: BeatSkip;
  /** Who has spoken or acted. */
  personaId?: string;
  turnId?: string | undefined;
  callId?: string;
  callStatus?: CallOutcome;
  result?: string | null;
  reachedAt?: Instant;
  startedAt?: Instant;
  endedAt?: Instant;
}

export const EFFECTS = ['text', 'instruction', 'action', 'set'] as const;

export const kindOfBeat = (beat: Beat): RunBeat['kind'] => EFFECTS.find((each) => beat[each] !== undefined) ?? 'none';

/** Lists the beats that this one follows in any way. */
export const beatsBefore = ({ after = [], afterAny = [], otherwise = [] }: Beat): string[] =>
  [after, afterAny, otherwise].flat();

export const hasBeatEnded = ({ status }: BeatProgress): boolean => !['pending', 'waiting', 'running'].includes(status);

export const unbegunBeats = (beats: Beat[]): BeatProgress[] =>
  beats.map(({ id }) => ({ id, status: 'pending', waits: 'beats' }));

/** Gives the changes that end a beat. */
export const beatEnding = (status: BeatStatus, now: Instant): Partial<BeatProgress> => ({
  status,
  waits: undefined,
  dueAt: undefined,
  endedAt: now,
});

type Known = Map<string, BeatProgress>;

function reachOf({ after = [], afterAny = [], otherwise = [] }: Beat, known: Known): 'reached' | 'never' | 'not yet' {
  const find = (ids: string | string[]): BeatProgress[] => [ids].flat().flatMap((id) => known.get(id) ?? []);
  const [all, any, others] = [find(after), find(afterAny), find(otherwise)];
  const isDone = ({ status }: BeatProgress): boolean => status === 'done';
  const isSkipped = ({ status }: BeatProgress): boolean => status === 'skipped';
  const isDeadEnd =
    all.some(isSkipped) ||
    (any.length > 0 && any.every(isSkipped)) ||
    others.some(isDone) ||
    (others.length > 0 && others.every(({ skipped }) => skipped === 'unreached'));
  if (isDeadEnd) return 'never';
  return all.every(isDone) && (any.length === 0 || any.some(isDone)) && others.every(isSkipped) ? 'reached' : 'not yet';
}

function advanceBeat(beat: Beat, before: BeatProgress, known: Known, facts: StoryFacts, now: Instant): BeatProgress {
  const reach = before.status === 'pending' ? reachOf(beat, known) : 'reached';
  if (reach === 'not yet') return before;
  if (reach === 'never') return { ...before, ...beatEnding('skipped', now), skipped: 'unreached' };

  const reached = { ...before, reachedAt: before.reachedAt ?? now };
  const waitedAt = reached.reachedAt + millisecondsIn(beat.wait ?? 0);
  if (now < waitedAt) return { ...reached, status: 'waiting', waits: 'time', dueAt: waitedAt };
  if (beat.until && !conditionHolds(beat.until, facts)) {
    const dueAt = waitedAt + (beat.timeout === undefined ? LONGEST_UNTIL : millisecondsIn(beat.timeout));
    if (now < dueAt) return { ...reached, status: 'waiting', waits: 'condition', dueAt };
    if (beat.timeout === undefined) return { ...reached, ...beatEnding('failed', now) };
    return { ...reached, ...beatEnding('skipped', now), skipped: 'timeout' };
  }
  if (beat.when && !conditionHolds(beat.when, facts))
    return { ...reached, ...beatEnding('skipped', now), skipped: 'when' };
  return { ...reached, status: 'running', waits: 'chat', dueAt: undefined, startedAt: now };
}

/**
 * Moves every beat as far as it can go without doing anything, and gives the beats in the story's order. One that is
 * ready becomes `running`, and the caller ends it. All see the same state, so no branch changes another's choice.
 */
export function advanceBeats(beats: Beat[], progress: BeatProgress[], state: Metadata, now: Instant): BeatProgress[] {
  const known: Known = new Map(progress.map((each) => [each.id, each]));
  const facts = { state, callOf: (id: string) => known.get(id) };
  for (let open = beats, hasSkipped = true; hasSkipped; ) {
    hasSkipped = false;
    open = open.filter((beat) => {
      const before = known.get(beat.id);
      if (before?.status !== 'pending' && before?.status !== 'waiting') return false;
      const after = advanceBeat(beat, before, known, facts, now);
      known.set(beat.id, after);
      hasSkipped ||= after.status === 'skipped';
      return after.status === 'pending';
    });
  }
  return [...known.values()];
}

export function isRunComplete(beats: Beat[], progress: BeatProgress[]): boolean {
  return progress.every(hasBeatEnded) || progress.some(({ status }, at) => status === 'done' && beats[at]?.end);
}

/** Gives the time at which the clock alone next changes a run, or null if it waits only for its chat. */
export function nextBeatAt(progress: BeatProgress[]): Instant | null {
  const times = progress.flatMap(({ dueAt }) => dueAt ?? []);
  return times.length > 0 ? Math.min(...times) : null;
}
