import type { Instant } from '@kith/contracts';
import { asksToStop } from '@kith/core';
import { unindex } from '@kith/memory';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { setLastReply } from '../conversation/state/activity.ts';
import { allowOpeners } from '../conversation/state/openers.ts';
import { storePast } from '../memory/history.ts';

export interface PastLine {
  author: 'user' | 'persona';
  text: string;
  at: Instant;
}

type Line = Pick<store.StoredLine, 'author' | 'text' | 'at'>;

const keyOf = ({ author, at, text }: Line): string => `${author} ${at} ${text}`;

/** Pairs each line with a known one of the same sender, time and text. No known line is used twice. */
export function pairUp<Known extends Line>(lines: PastLine[], known: Known[]): Map<PastLine, Known> {
  const waiting = new Map<string, Known[]>();
  for (const line of known) waiting.set(keyOf(line), [...(waiting.get(keyOf(line)) ?? []), line]);
  const pairs = new Map<PastLine, Known>();
  for (const line of lines) {
    const match = waiting.get(keyOf(line))?.shift();
    if (match) pairs.set(line, match);
  }
  return pairs;
}

/**
 * Pairs the persona's lines with drafted bubbles by their text only, since the caller sends each bubble at a time of
 * its own.
 */
function pairDrafted(lines: PastLine[], stored: store.StoredLine[], pairs: Map<PastLine, store.StoredLine>): void {
  const paired = new Set(pairs.values());
  const drafts = stored.filter((line) => line.drafted && !paired.has(line));
  for (const line of lines.toReversed()) {
    if (line.author !== 'persona' || pairs.has(line)) continue;
    const index = drafts.findLastIndex(({ text }) => text === line.text);
    if (index >= 0) pairs.set(line, drafts.splice(index, 1)[0] as store.StoredLine);
  }
}

/**
 * Makes the stored messages agree with the caller's history, which may be the whole chat or only a window of it. A
 * message that is already stored keeps its id and its `seq`, so sleep reads each one once. A stored message that the
 * history leaves out between its first line and `until` is deleted, unless sleep has read it.
 *
 * The `pending` lines are not stored here: a turn takes them. Gives the stored message of each line that had one.
 */
export async function adoptHistory(
  locked: LockedConversation,
  past: PastLine[],
  pending: PastLine[],
  until: Instant,
): Promise<Map<PastLine, store.StoredLine>> {
  const { tx, conversation, participants, now } = locked;
  const lines = [...past, ...pending];
  if (lines.length === 0) return new Map();
  const since = lines.reduce((earliest, { at }) => Math.min(earliest, at), Infinity);
  const stored = await store.linesSince(tx, conversation.id, since);
  const pairs = pairUp(lines, stored);
  pairDrafted(lines, stored, pairs);

  const paired = new Set(pairs.values());
  const start = stored.findIndex((line) => line.at > since || (line.at === since && paired.has(line)));
  const dropped = (start < 0 ? [] : stored.slice(start)).filter(
    (line) => !paired.has(line) && line.seq > conversation.sleptSeq && (line.drafted || line.at <= until),
  );
  const sent = [...pairs].flatMap(([{ at }, { id, drafted }]) => (drafted ? { id, at } : []));
  const fresh = past.filter((line) => !pairs.has(line));
  const droppedIds = dropped.map(({ id }) => id);
  await unindex(tx, 'messages', droppedIds);
  await store.deleteMessages(tx, droppedIds);
  await store.confirmBubbles(tx, sent);
  await storePast(locked, fresh);

  if (fresh.some(({ author, text }) => author === 'user' && asksToStop(text))) allowOpeners(locked, false);
  const lastReplyAt = past.findLast(({ author }) => author === 'persona')?.at ?? participants.persona.lastReplyAt;
  conversation.lastMessageAt = Math.min(now, past.at(-1)?.at ?? Math.min(conversation.lastMessageAt ?? since, since));
  setLastReply(locked, lastReplyAt !== null && lastReplyAt <= now ? lastReplyAt : null);
  return pairs;
}
