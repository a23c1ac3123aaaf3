import { type Caller, KithError, MINUTE, minuteOf } from '@kith/contracts';
import { streakAfter } from '@kith/core';
import * as store from '@kith/store';
import type { Held } from '../conversation/hold.ts';
import type { Engine } from '../engine.ts';

/** Past a rate limit, this many crisis messages a minute still get a reply. The rest are a flood, and get the helpline alone. */
const REPLIES_OVER_LIMIT = 3;

/** Counts a crisis message if its caller is over its limit, and tells whether that caller floods. */
export async function callerFloods({ db, clock }: Engine, { keyId, retryAfterSeconds }: Caller): Promise<boolean> {
  if (!retryAfterSeconds) return false;
  return (await store.countCrisisOverLimit(db, keyId, minuteOf(clock.now()).minute)) > REPLIES_OVER_LIMIT;
}

/** Whether a user who has sent this many messages floods. Only crisis messages are counted past the limit. */
export function userFloods({ config: { userMessagesPerMinute: limit } }: Engine, sent: number): boolean {
  return limit > 0 && sent >= limit + REPLIES_OVER_LIMIT;
}

/** The user's messages to all personas, if there is a limit to them. */
export async function sentThisMinute({ engine, tx, conversation, now }: Held): Promise<number> {
  if (engine.config.userMessagesPerMinute === 0) return 0;
  const { minute } = minuteOf(now);
  return store.messagesThisMinute(tx, conversation.userId, minute, minute * MINUTE);
}

/** Counts a message against its user's rate, or refuses it. A message that signals a crisis is never refused. */
export function countMessage({ engine, conversation, now }: Held, sent: number, urgent: boolean): void {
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
  conversation.minuteCount = (conversation.minute === minute ? conversation.minuteCount : 0) + 1;
  conversation.minute = minute;
}

/** Pauses a conversation that looks like two bots answering each other. True if it did. */
export function breakLoop({ engine, conversation, turn, now }: Held): boolean {
  const answersAReply = !turn || turn.progress.sent > 0;
  if (!answersAReply || conversation.paused) return false;
  const limit = engine.config.loopReplies;
  conversation.streak = streakAfter(conversation.streak, conversation.lastReplyAt, now);
  if (limit === 0 || conversation.streak < limit) return false;
  Object.assign(conversation, { paused: true, streak: 0 });
  return true;
}
