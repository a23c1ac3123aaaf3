import type { Block, Instant } from '@kith/contracts';
import { localTime, weekdayOf } from '@kith/core';

/**
 * Matches what a model or its chat template could take for a line break, a change of speaker or an invisible
 * instruction.
 */
const STRUCTURE =
  /<(?=[|｜/]|[a-z_]+>|<)|\[(?=\/?(?:INST|SYSTEM_PROMPT|TOOL_))|[\u0085\u2028\u2029\u202a-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]/gi;

const escaped = (found: string): string =>
  found
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');

/**
 * Formats a value as one line of JSON. All text that Kith did not write enters a prompt this way, so it cannot start a
 * line, close its own quotes or spell a template's control token.
 */
export function quoted(value: unknown): string {
  return JSON.stringify(value).replace(STRUCTURE, escaped);
}

/** Keeps an operator's own section of the prompt as it is written, lines and all. Only control tokens are escaped. */
export const asWritten = (text: string): string => text.trim().replace(STRUCTURE, escaped);

/** Escapes a name, so that a regular expression matches it as it is written. */
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const WEEKDAYS = {
  mon: 'Monday',
  tue: 'Tuesday',
  wed: 'Wednesday',
  thu: 'Thursday',
  fri: 'Friday',
  sat: 'Saturday',
  sun: 'Sunday',
};

export const dayLabel = (date: string): string => `${WEEKDAYS[weekdayOf(date)]} ${date}`;

export function timeLabel(at: Instant, zone: string): string {
  const { date, time } = localTime(at, zone);
  return `${dayLabel(date)} ${time}`;
}

export const blockLabel = ({ start, end, activity, title }: Block): string =>
  `${start}-${end} ${title ? `${title} (${activity})` : activity}`;

/** Cuts a text to `max` characters, and adds an ellipsis if anything was cut. */
export function clipped(text: string, max: number): string {
  return text.length <= max
    ? text
    : `${text
        .slice(0, max)
        .toWellFormed()
        .replace(/\uFFFD$/, '')}…`;
}

/**
 * Cuts the middle out of a text that is longer than `max` characters, since a message often has its point at the end.
 */
export function shortened(text: string, max: number): string {
  if (text.length <= max) return text;
  const half = (max - 1) >> 1;
  return `${text.slice(0, half).replace(/\p{Cs}$/u, '')}…${text.slice(-half).replace(/^\p{Cs}/u, '')}`;
}
