// Decides which of a conversation's latest messages a prompt shows.
import type { Instant } from '@kith/contracts';
import { addDays, instantAt, localTime, wholeText } from '@kith/core';
import type { HistoryLimits } from '@kith/memory';
import { estimateTokens } from '@kith/models';
import type { HistoryLine } from '@kith/store';
import { promptBudget } from '../models/ask.ts';
import type { Asker } from '../models/call.ts';

export const MAX_HISTORY = 200;

/** A prompt shows this many of the newest messages, however old or long they are. */
export const ALWAYS_SHOWN = 6;

/** The tokens that a line's speaker and time add to its text. */
const LINE_TOKENS = 12;

/** The history's start moves in steps of this many `seq`, so that the prompt's prefix stays cacheable for many turns. */
const STEP = 128;

/** Picks the lines that a prompt shows. `needsSummary` says that messages which no summary covers yet were left out. */
export function historyToShow(
  asker: Asker,
  latest: HistoryLine[],
  now: Instant,
): { history: HistoryLine[]; needsSummary: boolean } {
  const most = mostShown(asker, now);
  const lines = latest.filter(
    ({ at, seq }, index) => at >= most.since || seq > most.orAfterSeq || index >= latest.length - ALWAYS_SHOWN,
  );
  const start = startOf(lines, most, surelyShown(asker, now));
  return {
    history: lines.slice(start),
    needsSummary: (lines[start - 1]?.seq ?? 0) > (asker.conversation?.sleptSeq ?? 0),
  };
}

/**
 * Gives the most history that a prompt shows: yesterday, today and whatever the summary does not cover yet, in up to
 * half of the prompt.
 */
function mostShown(asker: Asker, now: Instant): HistoryLimits {
  const { persona, conversation } = asker;
  const yesterday = addDays(localTime(now, persona.timezone).date, -1);
  return {
    count: MAX_HISTORY,
    tokens: promptBudget(asker) / 2,
    since: instantAt(yesterday, 0, persona.timezone),
    orAfterSeq: conversation && persona.memory === 'auto' ? conversation.sleptSeq : Number.MAX_SAFE_INTEGER,
  };
}

/**
 * Gives the history that a prompt is sure to show, which is two thirds of the most, since moving the start to a step
 * drops up to a third. Recall skips these messages, so that it finds what the prompt lacks.
 */
export function surelyShown(asker: Asker, now: Instant): HistoryLimits {
  const most = mostShown(asker, now);
  return { ...most, count: Math.floor((2 * most.count) / 3), tokens: Math.floor((2 * most.tokens) / 3) };
}

function startOf(lines: HistoryLine[], most: HistoryLimits, sure: HistoryLimits): number {
  const start = startWithin(lines, most);
  if (start === 0 && lines.length < MAX_HISTORY) return 0;
  const stepOf = (index: number): number => Math.floor((lines[index]?.seq ?? 0) / STEP);
  const aligned = lines.findIndex((_, index) => index >= start && index > 0 && stepOf(index) !== stepOf(index - 1));
  const nearby = aligned >= 0 && aligned <= startWithin(lines, sure);
  return Math.max(0, Math.min(nearby ? aligned : start, lines.length - ALWAYS_SHOWN));
}

/** Gives the index at which the newest lines within these limits start. */
function startWithin(lines: HistoryLine[], { count, tokens }: HistoryLimits): number {
  let start = lines.length;
  for (let sum = 0; start > Math.max(0, lines.length - count); start--) {
    sum += estimateTokens(wholeText(lines[start - 1] as HistoryLine)) + LINE_TOKENS;
    if (sum > tokens) break;
  }
  return start;
}
