// Owns `openers`, the user's yes or no to a persona writing first, and the persona's `openerCount`.
import { localTime } from '@kith/core';
import type { LockedConversation } from '../lock.ts';
import { change } from './change.ts';

/** Sets whether the persona may write first. Null leaves it to the persona's setting. */
export function allowOpeners({ participants }: LockedConversation, openers: boolean | null): void {
  change(participants.user, { openers, optOuts: participants.user.optOuts + (openers === false ? 1 : 0) });
}

/** Counts that the persona set out to write first, whether or not its model then says anything. */
export function countOpenerTry({ participants: { persona }, now }: LockedConversation): void {
  const count = persona.openerCount;
  change(persona, { openerCount: { ...count, tries: count.tries + 1, triedAt: now } });
}

export function countOpenerSent({ participants: { persona }, life, now }: LockedConversation): void {
  const count = persona.openerCount;
  const day = localTime(now, life.timezone).date;
  const today = (count.day === day ? count.today : 0) + 1;
  change(persona, { openerCount: { ...count, unanswered: count.unanswered + 1, day, today } });
}

/** Resets the counts of unanswered openers and of tries, since any message from the user answers them all. */
export function markOpenersAnswered({ participants: { persona } }: LockedConversation): void {
  const count = persona.openerCount;
  if (count.unanswered + count.tries > 0) change(persona, { openerCount: { ...count, unanswered: 0, tries: 0 } });
}
