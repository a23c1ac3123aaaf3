// The rules for what a trigger or a story has a persona say unasked.
import { DAY, type Instant, MINUTE, SECOND, type SkipReason } from '@kith/contracts';
import type { Turn, Waiver } from '@kith/core';
import * as store from '@kith/store';
import { audienceOf } from '../conversation/audience.ts';
import type { LockedConversation } from '../conversation/lock.ts';

/** Nothing is said unasked for this long after a helpline, whoever has consented. */
const QUIET_AFTER_CRISIS = DAY;

export type Refusal = Extract<SkipReason, 'crisis' | 'minor' | 'opted_out'>;

export const REFUSALS: Record<Refusal, string> = {
  crisis: 'A helpline was sent in the last 24 hours.',
  minor: 'A minor is present.',
  opted_out: 'Openers are turned off in this conversation, by the user or by you.',
};

/** Makes the waiver for a consent that is recorded now. Store it, since a later opt-out overrules it. */
export function waiverOf({ participants }: LockedConversation): Waiver {
  return { optOuts: participants.user.optOuts };
}

/** Tells why a persona may not speak first, or gives null if it may. */
export async function whyRefused(locked: LockedConversation, waiver: Waiver | null): Promise<Refusal | null> {
  const { tx, conversation, room, participants, now } = locked;
  const { openers, optOuts } = participants.user;
  if (!room && openers === false && (!waiver || optOuts > waiver.optOuts)) return 'opted_out';
  if (!waiver && audienceOf(locked).hasMinor) return 'minor';
  if (!room && conversation.flaggedSeq === 0) return null;
  return (await store.hasHelplineSince(tx, conversation.id, now - QUIET_AFTER_CRISIS)) ? 'crisis' : null;
}

/** Tells why the persona in view is busy, or gives null if it is free. Its sleep and its schedule do not count. */
export function whyBusy({ persona, conversation, turn }: LockedConversation): 'paused' | 'busy' | null {
  if (persona.paused || conversation.paused) return 'paused';
  return turn ? 'busy' : null;
}

/** Gives the time to look at a busy chat again. The gaps grow with the wait, so a long pause costs few checks. */
export const recheckAt = (now: Instant, waitingSince: Instant): Instant =>
  now + Math.min(5 * MINUTE, Math.max(2 * SECOND, Math.round((now - waitingSince) / 8)));

/** Tells why the planned turn of a trigger or a story may no longer open. Gives null for any other turn. */
export async function whyScriptedDrops(locked: LockedConversation, { progress }: Turn): Promise<string | null> {
  const scripted = progress.opening?.scripted;
  const refusal = scripted && (await whyRefused(locked, scripted.waiver));
  return refusal ? REFUSALS[refusal] : null;
}
