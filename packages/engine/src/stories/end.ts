import type { RunFailure } from '@kith/contracts';
import { beatEnding, hasBeatEnded, isRequested } from '@kith/core';
import * as store from '@kith/store';
import { emitEvent } from '../conversation/events.ts';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import { wakeRequests } from '../conversation/requests.ts';
import { speakerIn } from '../openers/speak.ts';
import { applyToTurn } from '../transition/apply.ts';
import { withdrawCall } from './call.ts';

export const stepSubjectOf = ({ conversationId, id }: store.RunRow): string => `${conversationId}.${id}`;

/** Gives the fields that all of a run's events have. */
export function aboutRun({ id, storyId, version }: store.RunRow): { runId: string; storyId: string; version: number } {
  return { runId: id, storyId, version };
}

/** Ends a beat's turn if it has not begun. One that is being written is finished. */
async function withdrawTurn(seat: LockedConversation, id: string): Promise<void> {
  const turn = await store.findTurn(seat.tx, id);
  if (turn?.state !== 'waiting') return;
  // A room's requests behind this one may have waited only for it.
  if (seat.room) deferSteps(seat, wakeRequests(seat.tx, seat.room.key, seat.now));
  if (!turn.isOpen) await applyToTurn(seat, { type: 'opening', turn, refusal: 'Its story has ended.' });
  // A room's open turn may have taken over lines that users wait to have answered.
  else if (!isRequested(turn)) await applyToTurn(seat, { type: 'dismiss' });
}

/** Ends a run, as completed if there is no failure, and cancels the beats that are left. */
export async function endRun(locked: LockedConversation, run: store.RunRow, failure: RunFailure | null): Promise<void> {
  const { tx, conversation, now } = locked;
  for (const progress of run.beats) {
    if (hasBeatEnded(progress)) continue;
    const { id, turnId, callId } = progress;
    const seat = turnId || callId ? await speakerIn(locked, progress.personaId) : undefined;
    if (seat && callId) await withdrawCall(seat, callId);
    else if (seat && turnId) await withdrawTurn(seat, turnId);
    Object.assign(progress, beatEnding(id === failure?.beatId ? 'failed' : 'cancelled', now));
  }
  const status = failure ? (failure.code === 'cancelled' ? 'cancelled' : 'failed') : 'completed';
  Object.assign(run, { status, failure, endedAt: now } satisfies Partial<store.RunRow>);
  conversation.openRuns -= 1;
  tx.defer(store.saveRun(tx, run));
  tx.defer(store.dropStep(tx, 'story', stepSubjectOf(run)));
  if (failure) emitEvent(locked, null, 'story.failed', { ...aboutRun(run), ...failure });
  else emitEvent(locked, null, 'story.completed', aboutRun(run));
}
