// Who is talking with whom, as the latest lines show it.
import { type Instant, MINUTE } from '@kith/contracts';
import type { Addressees, PastLine, Writer } from './types.ts';

/** The rules look back over this many lines. */
export const LINES_IN_VIEW = 40;
/** A line that is older than this is no part of the talk that is going on. */
const LAPSE = 30 * MINUTE;
/** A writer's line continues their line before if it comes within this time. */
const BURST_GAP = 2 * MINUTE;

export const isSame = (a: Writer, b: Writer): boolean => a.userId === b.userId && a.personaId === b.personaId;

export const isFor = ({ toPersonas, toUsers }: Addressees, { personaId, userId }: Writer): boolean =>
  personaId === null ? toUsers.includes(userId ?? '') : toPersonas.includes(personaId);

export const isForNobody = ({ toPersonas, toUsers }: Addressees): boolean => toPersonas.length + toUsers.length === 0;

export const addresseesOf = (writers: Writer[]): Addressees => ({
  toPersonas: [...new Set(writers.flatMap(({ personaId }) => personaId ?? []))],
  toUsers: [...new Set(writers.flatMap(({ userId }) => userId ?? []))],
});

/** The talk that a new line joins. */
export interface Talk {
  /** The lines that have not lapsed, oldest first. */
  lines: PastLine[];
  /** How many users wrote them, the new line's writer included. */
  people: number;
  /** The latest line that was for the writer, unless the writer has written since. */
  unanswered: PastLine | undefined;
  /** The writer's own line before, if the new one is in a burst with it. */
  continued: PastLine | undefined;
  /** Those to whom the writer last spoke, or whoever has spoken to the writer since. */
  partners: Addressees;
}

export function talkOf(line: Writer & { at: Instant }, recent: PastLine[]): Talk {
  const lines = recent.filter(({ at }) => at > line.at - LAPSE);
  const isOwn = (past: PastLine): boolean => isSame(past, line);
  const latest = lines.findLast((past) => isOwn(past) || isFor(past, line));
  const exchange = lines.findLast((past) => (isOwn(past) ? !isForNobody(past) : isFor(past, line)));
  return {
    lines,
    people: new Set([...lines, line].flatMap(({ userId }) => userId ?? [])).size,
    unanswered: latest && !isOwn(latest) ? latest : undefined,
    continued: latest && isOwn(latest) && latest.at > line.at - BURST_GAP ? latest : undefined,
    partners:
      exchange && isOwn(exchange)
        ? { toPersonas: exchange.toPersonas, toUsers: exchange.toUsers }
        : addresseesOf(exchange ? [exchange] : []),
  };
}
