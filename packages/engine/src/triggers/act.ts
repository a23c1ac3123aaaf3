// What a trigger does in a chat once an occurrence has come.
import { type Instant, KithError } from '@kith/contracts';
import type * as store from '@kith/store';
import { remindAgain } from '../actions/repeating.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { orderDigest } from '../digests/order.ts';
import { whyBusy, whyRefused } from '../openers/rules.ts';
import { speakerIn, speakFirst } from '../openers/speak.ts';
import { startRun } from '../stories/start.ts';
import { fired, laneOf, skipped, waiting } from './occurrence.ts';

async function startStory(
  locked: LockedConversation,
  trigger: store.TriggerRow,
  storyId: string,
  at: Instant,
): Promise<store.StoredOccurrence> {
  const { consent } = trigger;
  try {
    const asked = consent && { consent: { by: consent.by, note: consent.note ?? undefined }, waiver: consent.waiver };
    return fired(at, { runId: await startRun(locked, storyId, { ...asked, lane: laneOf(trigger) }) });
  } catch (error) {
    if (!(error instanceof KithError) || error.status >= 500) throw error;
    return skipped(at, error.code === 'story_running' ? 'busy' : 'failed', error.message);
  }
}

/** Fires an occurrence, skips it or has it wait. */
export async function act(
  locked: LockedConversation,
  trigger: store.TriggerRow,
  at: Instant,
): Promise<store.StoredOccurrence> {
  const { id, text, instruction, story, digest, speaker, ifBusy, consent } = trigger;
  // A digest says nothing in the chat, so neither the rules for openers nor a busy chat concern it.
  if (digest) return fired(at, { digestId: await orderDigest(locked, { id, digest }) });
  const waiver = consent?.waiver ?? null;
  const seat = await speakerIn(locked, speaker);
  if (!seat) return skipped(at, 'no_speaker');
  const refusal = await whyRefused(seat, waiver);
  // The user asked for a reminder, so only a later opt-out stops it, and its turn does its own waiting.
  if (trigger.callId && refusal !== 'opted_out') return fired(at, { turnId: await remindAgain(seat, trigger.callId) });
  if (refusal) return skipped(at, refusal);
  const busy = whyBusy(seat);
  if (busy) return ifBusy === 'wait' ? waiting(at, busy) : skipped(at, busy);
  if (story !== null) return startStory(locked, trigger, story, at);

  const words = text === null ? { instruction: instruction ?? '' } : { text };
  const spoken = await speakFirst(locked, {
    ...words,
    personaId: speaker,
    waiver,
    triggerId: id,
    lane: laneOf(trigger),
  });
  return spoken.refused ? skipped(at, spoken.refused) : fired(at, spoken);
}
