// A story's run sleeps until something happens that it may be waiting for.
import type { LockedConversation } from './lock.ts';

const WAKING_EVENTS = /^(room\.)?(state\.changed|turn\.completed|turn\.failed|action\.completed)$/;

/** Tells whether the work under the lock may let a run go on. It is never so in a chat without a run. */
export function concernsRuns(
  { conversation, room, events }: LockedConversation,
  before: Pick<LockedConversation, 'conversation' | 'room'>,
): boolean {
  if (conversation.openRuns === 0) return false;
  const isResumed = before.conversation.paused && !conversation.paused;
  return (
    isResumed || room?.personaKeys !== before.room?.personaKeys || events.some(({ type }) => WAKING_EVENTS.test(type))
  );
}
