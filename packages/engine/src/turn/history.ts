// Which of a conversation's latest messages a prompt shows.
import type { Instant } from '@kith/contracts';
import { addDays, instantAt, localTime, wholeText } from '@kith/core';
import type { HistoryLimits } from '@kith/memory';
import { estimateTokens } from '@kith/models';
import type { HistoryLine } from '@kith/store';
import { promptBudget } from '../models/ask.ts';
import type { Asker } from '../models/call.ts';

export const MAX_HISTORY = 200;

/** However old or long they are. */
export const ALWAYS_SHOWN = 6;

/** What a line's speaker and time cost. */
const LINE_TOKENS = 12;

/** The history's start moves in steps of this many `seq`, so that the prompt's prefix stays cacheable for many turns. */
const STEP = 128;

/** Yesterday and today, and whatever the summary does not cover yet, in up to half of the prompt. */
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

/** Moving the start to a step gives up at most a third. Recall leaves out the rest, so its places go to what the prompt lacks. */
export function surelyShown(asker: Asker, now: Instant): HistoryLimits {
  const most = mostShown(asker, now);
  return { ...most, count: Math.floor((2 * most.count) / 3), tokens: Math.floor((2 * most.tokens) / 3) };
}

/** Where the newest lines that are within these limits start. */
function startWithin(lines: HistoryLine[], { count, tokens }: HistoryLimits): number {
  let start = lines.length;
  for (let sum = 0; start > Math.max(0, lines.length - count); start--) {
    sum += estimateTokens(wholeText(lines[start - 1] as HistoryLine)) + LINE_TOKENS;
    if (sum > tokens) break;
  }
  return start;
}

function startOf(lines: HistoryLine[], most: HistoryLimits, sure: HistoryLimits): number {
  const start = startWithin(lines, most);
  if (start === 0 && lines.length < MAX_HISTORY) return 0;
  const stepOf = (index: number): number => Math.floor((lines[index]?.seq ?? 0) / STEP);
  const aligned = lines.findIndex((_, index) => index >= start && index > 0 && stepOf(index) !== stepOf(index - 1));
  const nearby = aligned >= 0 && aligned <= startWithin(lines, sure);
  return Math.max(0, Math.min(nearby ? aligned : start, lines.length - ALWAYS_SHOWN));
}

/** `needsSummary` says that messages have left the prompt that no summary covers yet. */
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
