// Owns the user's `minute`, `minuteCount` and `streak`, and applies the limits that they serve.
import { type Caller, KithError, minuteOf } from '@kith/contracts';
import { streakAfter } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../../engine.ts';
import type { LockedConversation } from '../lock.ts';
import { change } from './change.ts';

/**
 * Past a rate limit, this many crisis messages a minute still get a reply. The rest are a flood, and get only the
 * helpline.
 */
const REPLIES_OVER_LIMIT = 3;

/** Counts a crisis message if its caller is over its limit, and tells whether that caller floods. */
export async function callerFloods({ db, clock }: Engine, { keyId, retryAfterSeconds }: Caller): Promise<boolean> {
  if (!retryAfterSeconds) return false;
  return (await store.countCrisisOverLimit(db, keyId, minuteOf(clock.now()).minute)) > REPLIES_OVER_LIMIT;
}

/** Tells whether a user who has sent this many messages floods. Only crisis messages are counted past the limit. */
export function userFloods({ config: { userMessagesPerMinute: limit } }: Engine, sent: number): boolean {
  return limit > 0 && sent >= limit + REPLIES_OVER_LIMIT;
}

/** Counts this minute's messages from the user to all personas. With no limit it gives 0, and asks nothing. */
export async function sentThisMinute({ engine, tx, participants, now }: LockedConversation): Promise<number> {
  if (engine.config.userMessagesPerMinute === 0) return 0;
  const { minute } = minuteOf(now);
  return store.messagesThisMinute(tx, participants.user.userId, minute);
}

/** Counts a message against its user's rate, or refuses it. A message that signals a crisis is never refused. */
export function countMessage(
  { engine, participants: { user }, now }: LockedConversation,
  sent: number,
  { urgent }: { urgent: boolean },
): void {
  const limit = engine.config.userMessagesPerMinute;
  if (limit === 0) return;
  const { minute, retryAfterSeconds } = minuteOf(now);
  if (!urgent && sent >= limit) {
    throw new KithError(
      'rate_limited',
      `This user is over the limit of ${limit} messages a minute. Send it again in ${retryAfterSeconds} s.`,
      { retryAfterSeconds },
    );
  }
  change(user, { minute, minuteCount: (user.minute === minute ? user.minuteCount : 0) + 1 });
}

/** Pauses a conversation that looks like two bots answering each other, and tells whether it did. */
export function breakLoop({
  engine,
  conversation,
  participants: { user, persona },
  turn,
  now,
}: LockedConversation): boolean {
  const answersAReply = !turn || turn.progress.sent > 0;
  if (!answersAReply || conversation.paused) return false;
  const limit = engine.config.loopReplies;
  const streak = streakAfter(user.streak, persona.lastReplyAt, now);
  const looping = limit > 0 && streak >= limit;
  change(user, { streak: looping ? 0 : streak });
  conversation.paused = looping;
  return looping;
}
