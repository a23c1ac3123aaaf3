import { crisisText } from '@kith/brain';
import { type EventData, type Metadata, SECOND, type User } from '@kith/contracts';
import * as store from '@kith/store';
import { type Cause, emitEvent } from '../conversation/events.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { sendMessage } from '../conversation/messages.ts';
import { markFlagged, markScreened } from '../conversation/state/screening.ts';
import { isOn } from '../models/call.ts';
import { hasPolicy } from './policy.ts';

/**
 * If the crisis message and its flag are still undelivered after this long, they stop waiting behind the conversation's
 * earlier events.
 */
const EXPEDITE_AFTER = SECOND;

type Flagged = Pick<store.MessageRow, 'id' | 'seq'> & Partial<store.Speaker>;

/** How a crisis was found. `language` is the phrase's, and `detail` is for the operator. */
interface Finding {
  source: EventData<'safety.flagged'>['source'];
  language?: string;
  detail?: string | null;
  /** The phrase is in a file that was opened after its message was checked. */
  isLate?: boolean;
}

/** Whom a helpline is for, and in a room what its events say of that. */
interface AtRisk {
  user: User;
  scope?: { userId: string; metadata: Metadata };
}

/** Notes that these lines get a helpline. Gives undefined if their writer has had one for them, or has been erased. */
async function claim(
  locked: LockedConversation,
  oldest: Flagged,
  newest: Flagged,
  { source, isLate }: Finding,
): Promise<AtRisk | undefined> {
  const { tx, conversation, room, user } = locked;
  if (!room) {
    // Only a model, or a file's text, can bring up the same crisis a second time.
    if ((source !== 'phrase' || isLate) && conversation.flaggedSeq >= oldest.seq) return undefined;
    markFlagged(locked, newest.seq);
    return { user };
  }
  const { userId } = newest;
  const line = await store.findMessage(tx, newest.id);
  const seqs = { firstSeq: oldest.seq, lastSeq: newest.seq };
  if (!line || !userId || !(await store.claimHelpline(tx, room.key, userId, seqs))) return undefined;
  // A receiver may route by `metadata`, and the room's newest line may be someone else's by now.
  const scope = { userId, metadata: line.metadata };
  return { user: (await store.findUser(tx, userId)) ?? store.unknownUser(userId), scope };
}

/**
 * Sends crisis resources to the writer of some lines and flags the newest, in the caller's transaction. No model,
 * schedule, pause or budget can delay it. Gives the helpline, or undefined if the same lines have had one.
 */
export async function raiseCrisis(
  locked: LockedConversation,
  cause: Cause,
  lines: Flagged[],
  { source, language, detail = null, isLate = false }: Finding,
): Promise<store.MessageRow | undefined> {
  const { engine, tx, conversation, persona, now } = locked;
  const [oldest, newest] = [lines[0], lines.at(-1)];
  const atRisk = oldest && newest && (await claim(locked, oldest, newest, { source, isLate }));
  if (!atRisk) return undefined;
  const { user, scope } = atRisk;
  const text = crisisText(engine.config.safety, user, user.locale ?? language ?? persona.locale);
  const address = scope && { userId: user.id, replyTo: newest.id };
  const helpline = sendMessage(locked, cause, { author: 'system', kind: 'crisis', text, ...address }, scope);
  emitEvent(locked, cause, 'safety.flagged', { category: 'self_harm', source, messageId: newest.id, detail, ...scope });
  locked.due.push(
    ...(await store.ensureStep(tx, {
      kind: 'expedite',
      subject: conversation.id,
      dueAt: now + EXPEDITE_AFTER,
      lane: 'live',
    })),
  );
  return helpline;
}

/** Answers a crisis that the phrase check found in `language`. Otherwise has the `safety` model, if any, screen the message. */
export async function checkForCrisis(
  locked: LockedConversation,
  cause: Cause,
  message: Flagged,
  language: string | null,
): Promise<void> {
  const { tx, conversation, now } = locked;
  if (language) return void (await raiseCrisis(locked, cause, [message], { source: 'phrase', language }));
  if (!isOn(locked, 'safety') && !hasPolicy(locked.engine)) return;
  const added = await store.ensureStep(tx, { kind: 'screen', subject: conversation.id, dueAt: now, lane: 'live' });
  if (added.length > 0) markScreened(locked, message.seq - 1);
  locked.due.push(...added);
}
