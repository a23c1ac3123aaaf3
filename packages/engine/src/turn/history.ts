// Decides which of a conversation's latest messages a prompt shows.
import { isOwn, type RoomScene } from '@kith/brain';
import { type Instant, MINUTE } from '@kith/contracts';
import { addDays, instantAt, localTime, wholeText } from '@kith/core';
import { type HistoryLimits, LINE_TOKENS } from '@kith/memory';
import { estimateTokens } from '@kith/models';
import type { HistoryLine } from '@kith/store';
import { promptBudget } from '../models/ask.ts';
import type { Asker } from '../models/call.ts';

export const MAX_HISTORY = 200;

/** A prompt shows this many of the newest messages, however old or long they are. */
export const ALWAYS_SHOWN = 6;

/** This share of a prompt is kept for what follows the history: the situation, what is recalled, and the new messages. */
const AFTER_HISTORY = 1 / 5;

/** History may always take this share of a prompt, and a prompt is sure to show the second. */
const LEAST_ROOM = 1 / 3;
const SURE_ROOM = 1 / 4;

interface Before {
  /** The `seq` at which the history of the last prompt began. */
  shownFromSeq: number;
  /** The tokens that the prompt has before its history. */
  tokens: number;
  /** There may be older lines than those that were read. */
  isFull: boolean;
}

/** Picks the lines that a prompt shows. `needsSummary` says that messages which no summary covers yet were left out. */
export function historyToShow(
  asker: Asker,
  latest: HistoryLine[],
  before: Before,
  now: Instant,
): { history: HistoryLine[]; sureLines: number; needsSummary: boolean } {
  const budget = promptBudget(asker);
  const sure = surelyShown(asker, now);
  const room = Math.max(LEAST_ROOM * budget, (1 - AFTER_HISTORY) * budget - before.tokens);
  const lines = latest.filter(
    ({ at, seq }, index) => at >= sure.since || seq > sure.orAfterSeq || index >= latest.length - ALWAYS_SHOWN,
  );
  const isFull = before.isFull && lines.length === latest.length;
  const start = startOf(lines, { ...before, isFull }, { ...sure, count: MAX_HISTORY, tokens: room }, sure);
  return {
    history: lines.slice(start),
    sureLines: lines.length - startWithin(lines, sure),
    needsSummary: (lines[start - 1]?.seq ?? 0) > (asker.conversation?.sleptSeq ?? 0),
  };
}

/**
 * Gives the history that a prompt is sure to show: yesterday, today and whatever the summary does not cover yet, within
 * a size. Recall skips these messages, so that it finds what the prompt lacks.
 */
export function surelyShown(asker: Asker, now: Instant): HistoryLimits {
  const { persona, conversation } = asker;
  const yesterday = addDays(localTime(now, persona.timezone).date, -1);
  return {
    count: MAX_HISTORY / 2,
    tokens: Math.floor(SURE_ROOM * promptBudget(asker)),
    since: instantAt(yesterday, 0, persona.timezone),
    orAfterSeq: conversation && persona.memory === 'auto' ? conversation.sleptSeq : Number.MAX_SAFE_INTEGER,
  };
}

/**
 * Gives the index at which the history starts. It stays where it was in the last prompt for as long as that fits, and
 * then jumps far ahead, so that a provider can cache the prompt's start for many turns.
 */
function startOf(
  lines: HistoryLine[],
  { shownFromSeq, isFull }: Before,
  most: HistoryLimits,
  sure: HistoryLimits,
): number {
  const before = lines.findIndex(({ seq }) => seq === shownFromSeq);
  const latestStart = startWithin(lines, sure);
  const kept = Math.min(Math.max(0, before), latestStart);
  // A full list may have lost its oldest line, so its start would move with each turn.
  const fits = kept >= startWithin(lines, most, extraTokens) && (before >= 0 || !isFull);
  return Math.max(0, Math.min(fits ? kept : latestStart, lines.length - ALWAYS_SHOWN));
}

/** The fields that name a room's speakers take this many tokens, beside the names. */
const NAME_TOKENS = 4;

/** Estimates what names add to a line. The name of whom it answers is taken to be as long as its writer's. */
function nameTokens({ userId, personaId, speakerName, replyTo }: HistoryLine): number {
  if (!userId && !personaId) return 0;
  return (replyTo ? 2 : 1) * (NAME_TOKENS + estimateTokens((speakerName ?? 'Guest #0000').slice(0, 40)));
}

const extraTokens = (line: HistoryLine): number =>
  nameTokens(line) + (line.quote ? estimateTokens(line.quote.text) + LINE_TOKENS : 0);

/**
 * Gives the index at which the newest lines within these limits start. The lines that are sure to be shown are measured
 * with no `extra`, as recall measures those that it skips.
 */
function startWithin(
  lines: HistoryLine[],
  { count, tokens }: HistoryLimits,
  extra?: (line: HistoryLine) => number,
): number {
  let start = lines.length;
  for (let sum = 0; start > Math.max(0, lines.length - count); start--) {
    const line = lines[start - 1] as HistoryLine;
    sum += estimateTokens(wholeText(line)) + LINE_TOKENS + (extra?.(line) ?? 0);
    if (sum > tokens) break;
  }
  return start;
}

/** A room's history has every line at once, so this takes out those that the persona has yet to answer. */
export function withoutUnsettled(lines: HistoryLine[], unsettled: HistoryLine[]): HistoryLine[] {
  const ids = new Set(unsettled.map(({ id }) => id));
  return lines.filter(({ id }) => !ids.has(id));
}

const RECENT_REPLIES = 12;

/** A persona's bubbles that are further apart than this are not one reply. */
const ONE_REPLY = 10 * MINUTE;

/** Groups one speaker's bubbles into replies. */
function repliesAmong(lines: HistoryLine[], isTheirs: (line: HistoryLine) => boolean): string[][] {
  const replies: string[][] = [];
  for (const [index, line] of lines.entries()) {
    if (!isTheirs(line)) continue;
    const before = lines[index - 1];
    if (before && isTheirs(before) && line.at - before.at < ONE_REPLY) replies.at(-1)?.push(line.text);
    else replies.push([line.text]);
  }
  return replies;
}

/** Lists the persona's latest replies and openers. In a room it adds what each recent speaker said last. */
export function recentReplies(latest: HistoryLine[], pending: HistoryLine[], room?: RoomScene): string[][] {
  const own = repliesAmong(latest, (line) => isOwn(line, { room })).slice(-RECENT_REPLIES);
  if (!room) return own;
  const heard = [...latest, ...pending].sort((a, b) => a.at - b.at || a.seq - b.seq).slice(-RECENT_REPLIES);
  const others = new Set(heard.flatMap((line) => (isOwn(line, { room }) ? [] : [room.labels.of(line)])));
  const lastOf = (label: string | undefined): string[][] =>
    repliesAmong(heard, (line) => room.labels.of(line) === label).slice(-1);
  return [...own, ...[...others].flatMap(lastOf)];
}
