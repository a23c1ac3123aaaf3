// Editing, deleting and regenerating all retire what came from a text. This is the part that runs under the lock.

import { wholeText } from '@kith/core';
import * as memory from '@kith/memory';
import * as store from '@kith/store';
import { spacesOf } from '../conversation/audience.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { everySeat } from '../conversation/seats.ts';
import { markForgotten } from '../conversation/state/sleep.ts';
import { withdrawDigests } from '../conversation/withdraw-digests.ts';
import { timeOfId } from '../ids.ts';
import { speakersAround } from '../memory/people.ts';
import { speakersOf } from '../memory/search.ts';
import { planSleep } from '../memory/sleep.ts';
import { restartDraft } from './restarts.ts';

/** Messages by one writer, oldest first. */
export type Retired = [store.MessageRow, ...store.MessageRow[]];

/** The summary is compared with this much of each message and its attachments. */
const COMPARED_CHARACTERS = 16_000;

/** Sleep reads at most this many messages again, and this soon, so that a few edits in a row cost one model call. */
const REREAD = { messages: 20, withinMs: 5 * 60_000 };

/**
 * Retires the facts and the summary's sentences. Sleep then reads again the other messages that those facts cited, and an
 * edited message that it had passed.
 */
async function retireMemories(locked: LockedConversation, messages: Retired, isEdit: boolean): Promise<void> {
  const { tx, conversation, room, now } = locked;
  const [first] = messages;
  const space = spacesOf(locked).written;
  const speakers = room ? speakersAround(first, first.speakerName, locked) : speakersOf(locked);
  const facts = await memory.retireFacts(tx, space, messages, speakers, now);

  const slept = messages.filter(({ seq }) => seq <= conversation.sleptSeq);
  const texts = [...slept, ...facts].map((said) => wholeText(said).slice(0, COMPARED_CHARACTERS)).join('\n');
  const { summary } = conversation;
  markForgotten(locked, texts ? await memory.withoutMention(tx, space, summary, texts, speakers) : summary);

  const cited = facts.flatMap(({ sources }) => sources).filter((id) => !messages.some((gone) => gone.id === id));
  const again = [...(isEdit ? slept.map(({ id }) => id) : []), ...cited];
  if (again.length === 0) return;
  conversation.seq += await store.markForRereading(tx, again, conversation.seq, REREAD.messages);
  planSleep(locked, { by: now + REREAD.withinMs });
}

/** Drops what every persona has recalled, found or drafted since a message. A reply that had begun before it goes on. */
async function retireDrafts(locked: LockedConversation, message: store.MessageRow): Promise<void> {
  const { tx, conversation } = locked;
  const seats = await everySeat(locked);
  await store.clearSearchesSince(
    tx,
    seats.map(({ seat }) => seat.id),
    timeOfId(message.id),
  );
  const isSending = seats.some(({ turn }) => turn && turn.progress.sent > 0);
  const unaware = isSending ? await store.turnsSpeakingBefore(tx, conversation.id, message.seq) : [];
  const aware = seats.filter(({ turn }) => turn && (turn.id === message.turnId || !unaware.includes(turn.id)));
  await store.clearOpenTurns(
    tx,
    aware.flatMap(({ turn }) => turn?.id ?? []),
  );
  for (const seat of aware) await restartDraft(seat);
}

/** Retires all that came from these messages' texts, but for their events, terms and ended turns' traces. */
export async function retire(
  locked: LockedConversation,
  messages: Retired,
  { isEdit }: { isEdit: boolean },
): Promise<void> {
  const [first] = messages;
  await retireMemories(locked, messages, isEdit);
  await retireDrafts(locked, first);
  await withdrawDigests(
    locked,
    messages.map(({ id }) => id),
  );
  if (first.author === 'persona') for (const { id } of messages) await store.deleteFeedback(locked.tx, id);
}
