import { type Day, type Instant, type KithEvent, MINUTE, SECOND } from '@kith/contracts';
import { localTime } from '@kith/core';
import { oneLine } from '../terminal.ts';

function lasting(ms: number): string {
  if (ms < 90 * SECOND) return `${Math.round(ms / SECOND)} s`;
  const minutes = Math.round(ms / MINUTE);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Formats a simulated day as lines of text: its blocks and its messages, in order of time. */
export class Diary {
  readonly totals = { messages: 0, bubbles: 0, openers: 0, failures: 0 };
  /** Maps each turn to the time of its first message. */
  readonly #askedAt = new Map<string | null, Instant>();
  readonly #spoke = new Set<string | null>();
  #typingMs = 0;

  constructor(
    private readonly name: string,
    private readonly zone: string,
  ) {}

  #bubble(
    { turnId, text, trigger, userId }: Extract<KithEvent, { type: 'message.sent' }>['data'],
    at: Instant,
  ): string {
    const askedAt = this.#askedAt.get(turnId);
    const first = !this.#spoke.has(turnId);
    this.#spoke.add(turnId);
    this.totals.bubbles += 1;
    if (first && trigger === 'opener') this.totals.openers += 1;
    const why = !first ? [] : askedAt === undefined ? [trigger] : [`after ${lasting(at - askedAt)}`];
    return `${this.name} > ${userId}: ${text}  [${[...why, `typed ${lasting(this.#typingMs)}`].join(', ')}]`;
  }

  #describe(event: KithEvent, at: Instant): string | undefined {
    if (event.type === 'typing.started') this.#typingMs = event.data.durationMs;
    if (event.type === 'message.sent')
      return event.data.kind ? `(${event.data.kind}) ${event.data.text}` : this.#bubble(event.data, at);
    if (event.type === 'digest.ready') return `(digest) ${event.data.text}`;
    if (event.type === 'turn.deferred') return `(the reply waits: ${event.data.reason.replaceAll('_', ' ')})`;
    if (event.type === 'turn.completed' && event.data.outcome === 'silent') return `(${this.name} says nothing)`;
    if (
      event.type === 'turn.failed' ||
      event.type === 'digest.failed' ||
      event.type === 'persona.failed' ||
      event.type === 'schedule.failed'
    ) {
      this.totals.failures += 1;
      return `(${event.type}: ${event.data.detail})`;
    }
    if (event.type !== 'message.received') return undefined;
    this.totals.messages += 1;
    if (!this.#askedAt.has(event.data.turnId)) this.#askedAt.set(event.data.turnId, at);
    return `${event.data.userId}: ${event.data.text}`;
  }

  day(day: Day, events: KithEvent[]): string[] {
    const blocks = day.blocks.map(({ start, end, activity, title, mode, kind, startsAt }) => {
      const notes = [
        title && title !== activity && activity,
        mode !== 'online' && mode.replaceAll('_', ' '),
        kind === 'special' && kind,
      ].filter(Boolean);
      return {
        at: Date.parse(startsAt),
        line: `  ${start}-${end}  ${title ?? activity}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`,
      };
    });
    const happenings = events.flatMap((event) => {
      const at = Date.parse(event.timestamp);
      const words = this.#describe(event, at);
      return words ? { at, line: `      ${localTime(at, this.zone).time}    ${words.replaceAll('\n', ' ')}` } : [];
    });
    return [...blocks, ...happenings].sort((a, b) => a.at - b.at).map(({ line }) => oneLine(line));
  }
}
