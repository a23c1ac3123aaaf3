// Does the work of a beat that is ready, and finds out how its turn or its call has ended.
import {
  type Beat,
  type CallOutcome,
  DAY,
  type FieldError,
  KithError,
  type Lane,
  type Metadata,
  type RunFailure,
} from '@kith/contracts';
import { type BeatProgress, beatEnding, beatFault, kindOfBeat } from '@kith/core';
import * as store from '@kith/store';
import { userNameOf } from '../conversation/audience.ts';
import { planChange } from '../conversation/chat-state.ts';
import { emitEvent } from '../conversation/events.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { planRoomChange } from '../conversation/room-state.ts';
import { changeRoomState, changeStateAsOperator } from '../conversation/state/values.ts';
import { inWords } from '../conversation/state-schema.ts';
import { REFUSALS, whyRefused } from '../openers/rules.ts';
import { speakerIn, speakFirst } from '../openers/speak.ts';
import { fillerFor } from '../persona/character.ts';
import { callForBeat } from './call.ts';
import { aboutRun } from './end.ts';
import { faultsInEffect, type Stage } from './fit.ts';

/** One beat of a run, under its chat's lock. */
export interface Playing {
  locked: LockedConversation;
  stage: Stage;
  run: store.RunRow;
  beat: Beat;
  at: number;
  progress: BeatProgress;
  lane: Lane;
}

export function misfit(faults: FieldError[], beatId: string | null): RunFailure {
  return { code: 'does_not_fit', detail: inWords(faults).slice(0, 2000).toWellFormed(), beatId };
}

function finish({ locked, run, beat, progress }: Playing): null {
  Object.assign(progress, beatEnding('done', locked.now));
  const { turnId, personaId, callId = null, callStatus = null } = progress;
  const cause = turnId ? ({ id: turnId, trigger: callId || locked.room ? 'operator' : 'opener' } as const) : null;
  const ended = { beatId: beat.id, kind: kindOfBeat(beat), callId, callStatus, ...(personaId && { personaId }) };
  emitEvent(locked, cause, 'story.beat', { ...aboutRun(run), ...ended });
  return null;
}

function waitFor({ progress }: Playing, waits: BeatProgress['waits'], dueAt?: number): null {
  Object.assign(progress, { waits, dueAt });
  return null;
}

async function collectCall(playing: Playing, id: string): Promise<RunFailure | null> {
  const { locked, beat, progress } = playing;
  const call = await store.findCall(locked.tx, id);
  if (!call) return { code: 'does_not_fit', detail: 'The persona whose action it called has left.', beatId: beat.id };
  if (call.endedAt === null) return null;
  Object.assign(progress, { callStatus: call.status as CallOutcome, result: call.result });
  return finish(playing);
}

async function collectTurn(playing: Playing, id: string): Promise<RunFailure | null> {
  const { locked, run, beat, progress } = playing;
  const turn = await store.findTurn(locked.tx, id);
  if (turn?.endedAt === null) return null;
  if (turn?.state === 'failed')
    return { code: 'turn_failed', detail: `Its turn failed: ${turn.code}.`, beatId: beat.id };
  const wasHeard =
    turn && (turn.progress.sent > 0 || (turn.outcome !== 'interrupted' && !(await whyRefused(locked, run.waiver))));
  if (wasHeard) return finish(playing);
  // The turn gave way before it said anything, so the beat is ready again.
  progress.turnId = undefined;
  return waitFor(playing, 'chat');
}

/** Ends a beat whose turn or call has ended. Gives the failure if that ends the run. */
export async function collect(playing: Playing): Promise<RunFailure | null> {
  const { callId, turnId } = playing.progress;
  if (callId) return collectCall(playing, callId);
  return turnId ? collectTurn(playing, turnId) : null;
}

async function setState(playing: Playing, values: Metadata): Promise<RunFailure | null> {
  const { locked, stage, beat, at } = playing;
  const { room, persona, conversation } = locked;
  const refused = (faults: FieldError[]): RunFailure => misfit([beatFault(beat, at, 'set', inWords(faults))], beat.id);
  if (!room) {
    const { change, faults } = await planChange(persona.state, conversation.state, values);
    if (faults) return refused(faults);
    await changeStateAsOperator(locked, change);
    return finish(playing);
  }
  try {
    await changeRoomState({ ...locked, room }, await planRoomChange(stage.schemas, conversation.state, values));
  } catch (error) {
    if (error instanceof KithError && error.errors) return refused(error.errors);
    throw error;
  }
  return finish(playing);
}

function refusedToSpeak({ beat }: Playing, why: keyof typeof REFUSALS): RunFailure {
  return { code: why, detail: REFUSALS[why], beatId: beat.id };
}

async function callAction(playing: Playing, seat: LockedConversation, name: string): Promise<RunFailure | null> {
  const { stage, run, beat, progress } = playing;
  const action = (await stage.actionOf(seat.persona.key, name)) as store.ActionRow;
  const refusal = action.approval === 'user' && (await whyRefused(seat, run.waiver));
  if (refusal) return refusedToSpeak(playing, refusal);
  const call = await callForBeat(seat, run.id, action, beat.arguments ?? {});
  Object.assign(progress, { callId: call.id, turnId: call.turnId, personaId: seat.persona.id });
  return waitFor(playing, 'call');
}

/** A run says one thing at a time, and never cuts a reply short. A room queues an instruction by itself. */
function isChatTaken({ run, beat }: Playing, { room, turn }: LockedConversation): boolean {
  if (run.beats.some(({ waits }) => waits === 'turn')) return true;
  return room ? beat.text !== undefined && turn !== null && turn.state !== 'waiting' : turn !== null;
}

async function speak(playing: Playing, seat: LockedConversation): Promise<RunFailure | null> {
  const { run, beat, progress, lane } = playing;
  const { engine, persona, conversation, room } = seat;
  if (isChatTaken(playing, seat)) return waitFor(playing, 'chat');
  const userName = room ? null : userNameOf(seat);
  const fill = fillerFor(persona, { userName, random: engine.random, pickKey: conversation.id });
  const filled = fill(beat.text ?? beat.instruction ?? '').trim();
  if (!filled)
    return { code: 'does_not_fit', detail: 'Its text is empty once its macros are filled in.', beatId: beat.id };
  const words = beat.text === undefined ? { instruction: filled } : { text: filled };
  const spoken = await speakFirst(seat, { ...words, personaId: persona.id, waiver: run.waiver, runId: run.id, lane });
  if (spoken.refused === 'busy' || spoken.refused === 'no_speaker') return waitFor(playing, 'chat');
  if (spoken.refused) return refusedToSpeak(playing, spoken.refused);
  Object.assign(progress, { turnId: spoken.turnId ?? undefined, personaId: persona.id });
  return spoken.turnId ? waitFor(playing, 'turn') : finish(playing);
}

/** Does a ready beat's work, or notes what holds it back. Gives the failure if it ends the run. */
export async function perform(playing: Playing, helplineAt: number | null): Promise<RunFailure | null> {
  const { locked, stage, beat, at } = playing;
  if (helplineAt !== null) return waitFor(playing, 'crisis', helplineAt + DAY);
  const seat = (await speakerIn(locked, beat.personaId)) ?? locked;
  if (seat.persona.paused || locked.conversation.paused) return waitFor(playing, 'paused');
  const faults = await faultsInEffect(stage, beat, at);
  if (faults.length > 0) return misfit(faults, beat.id);
  if (beat.set) return setState(playing, beat.set);
  if (beat.action) return callAction(playing, seat, beat.action);
  return kindOfBeat(beat) === 'none' ? finish(playing) : speak(playing, seat);
}
