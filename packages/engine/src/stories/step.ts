// A run has one `story` step. It is due when a wait ends, and parked otherwise, until a change of the chat wakes it.
import { type Beat, DAY, type DueStep, type Lane, type Metadata, type RunFailure } from '@kith/contracts';
import { advanceBeats, faultsInStatePaths, hasBeatEnded, isRunComplete, LONGEST_UNTIL, nextBeatAt } from '@kith/core';
import * as store from '@kith/store';
import { stateOf } from '../conversation/chat-state.ts';
import { finishItemStep } from '../conversation/finish-step.ts';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import { roomStateOf } from '../conversation/room-state.ts';
import type { Engine } from '../engine.ts';
import type { Failure } from '../step.ts';
import { endRun } from './end.ts';
import { faultsInResultPaths, faultsOnStage, type Stage, stageOf } from './fit.ts';
import { collect, misfit, type Playing, perform } from './perform.ts';

/** One step does the work of at most this many beats, so that the chat's lock is soon free again. */
const BEATS_AT_ONCE = 10;

async function stateIn({ room, persona, conversation }: LockedConversation, { schemas }: Stage): Promise<Metadata> {
  return (
    (room ? roomStateOf(schemas, conversation.state) : (await stateOf(persona, conversation.state))?.current) ?? {}
  );
}

/** Moves the beats that need no work, and gives the failure if one of them ends the run. */
async function decide(
  locked: LockedConversation,
  stage: Stage,
  run: store.RunRow,
  beats: Beat[],
): Promise<RunFailure | null> {
  const before = run.beats;
  const after = advanceBeats(beats, before, await stateIn(locked, stage), locked.now);
  for (const [at, beat] of beats.entries()) {
    const wasJudged = after[at] !== before[at] && after[at]?.skipped !== 'unreached';
    const faults = wasJudged
      ? [...faultsInStatePaths(beat, at, stage.schemas), ...faultsInResultPaths(beat, at, after)]
      : [];
    if (faults.length > 0) return misfit(faults, beat.id);
  }
  run.beats = after;
  const beatId = after.find(({ status }) => status === 'failed')?.id;
  const detail = `Its \`until\` did not hold within ${LONGEST_UNTIL / DAY} days, and it has no \`timeout\`.`;
  return beatId === undefined ? null : { code: 'timed_out', detail, beatId };
}

/** Plays a run as far as it goes. Gives its failure, `more` if it has used up its step, or null. */
async function play(
  locked: LockedConversation,
  run: store.RunRow,
  beats: Beat[],
  lane: Lane,
): Promise<RunFailure | 'more' | null> {
  const { tx, conversation, now } = locked;
  const stage = await stageOf(tx, locked);
  const running = (): Playing[] =>
    run.beats.flatMap((progress, at) =>
      progress.status === 'running' ? { locked, stage, run, beat: beats[at] as Beat, at, progress, lane } : [],
    );
  for (const playing of running()) {
    const failure = await collect(playing);
    if (failure) return failure;
  }

  const helplineAt = await store.lastHelplineAt(tx, conversation.id, now - DAY);
  const tried = new Set<number>();
  for (let worked = 0, isStale = true; !isRunComplete(beats, run.beats); ) {
    const undecided = isStale ? await decide(locked, stage, run, beats) : null;
    const next = running().find(({ at, progress }) => !progress.turnId && !tried.has(at));
    if (undecided || !next) return undecided;
    if (worked === BEATS_AT_ONCE) return 'more';
    tried.add(next.at);
    const failure = await perform(next, helplineAt);
    if (failure) return failure;
    isStale = hasBeatEnded(next.progress);
    if (isStale || next.progress.turnId) worked += 1;
  }
  return null;
}

/** Checks a whole story for a run that nobody has checked, as when a trigger started it under the chat's lock. */
async function whyNotBegin({ db, clock }: Engine, step: DueStep): Promise<RunFailure | null> {
  const run = await store.findRun(db, step.subject.split('.')[1] ?? '');
  if (!run?.beats.every(({ status }) => status === 'pending')) return null;
  const chat = await store.loadSnapshot(db, run.conversationId, clock.now());
  const story = await store.definitionOfVersion(db, run.versionKey);
  const faults = chat && story ? await faultsOnStage(await stageOf(db, chat), story) : [];
  return faults.length > 0 ? misfit(faults, null) : null;
}

export async function advanceRun(engine: Engine, step: DueStep): Promise<DueStep[]> {
  const unfit = await whyNotBegin(engine, step);
  return finishItemStep(engine, step, store.findRun, async (locked, run) => {
    const { tx, now } = locked;
    const beats = (await store.definitionOfVersion(tx, run.versionKey))?.beats ?? [];
    const outcome = unfit ?? (await play(locked, run, beats, step.lane));
    if (outcome && outcome !== 'more') return endRun(locked, run, outcome);
    if (isRunComplete(beats, run.beats)) return endRun(locked, run, null);
    tx.defer(store.saveRun(tx, run));
    deferSteps(locked, store.putStep(tx, { ...step, dueAt: outcome === 'more' ? now : nextBeatAt(run.beats) }));
  });
}

export function failRun(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]> {
  return finishItemStep(engine, step, store.findRun, (locked, run) =>
    endRun(locked, run, { ...failure, beatId: null }),
  );
}
