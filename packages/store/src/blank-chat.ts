import type { Instant } from '@kith/contracts';
import { newUserParticipant } from './participants.ts';
import type { Snapshot } from './snapshots.ts';
import { unknownUser } from './users.ts';

/** Gives the rows of a chat in which nothing has been said, for a preview. They are never stored. */
export function blankChat(personaKey: string, now: Instant): Pick<Snapshot, 'conversation' | 'participants' | 'user'> {
  const [id, userId] = ['preview', 'preview'];
  const settings = { paused: false, handedOff: false, pace: null, context: null, metadata: {}, state: null };
  const transcript = {
    seq: 0,
    lastActivityAt: now,
    lastMessageAt: null,
    inboundMetadata: {},
    searchSize: 0,
    openRuns: 0,
  };
  const checks = { failedTurnId: null, screenedSeq: 0, flaggedSeq: 0 };
  const sleep = { sleptSeq: 0, sleepAt: null, sleepFailures: 0, summary: null, forgettings: 0 };
  const openerCount = { unanswered: 0, tries: 0, triedAt: null, day: null, today: 0 };
  const conversation = { id, personaKey, userId, createdAt: now, ...settings, ...transcript, ...checks, ...sleep };
  return {
    conversation,
    participants: {
      user: newUserParticipant(userId),
      persona: {
        personaKey,
        lastReplyAt: null,
        openerCount,
        sentMedia: {},
        shownFromSeq: 0,
        refusedSeq: 0,
        variant: null,
      },
    },
    user: unknownUser(userId),
  };
}
