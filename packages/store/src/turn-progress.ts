// `turns.progress` is JSON with a `version`. Every read goes through here, so a turn that an older Kith left gets today's shape.
import { isDeepStrictEqual } from 'node:util';
import { CallStatus, LANES, Metadata, Mode, Pace } from '@kith/contracts';
import type { Progress, Turn } from '@kith/core';
import { z } from 'zod';

type Upgrade = (stored: Record<string, unknown>) => Record<string, unknown>;

/** Turns version 1 into version 2, which renames its fields for debouncing, budgets and reports. */
function toVersion2({
  holdUntil,
  withheldUntil,
  tells,
  ...progress
}: Record<string, unknown>): Record<string, unknown> {
  const renamed = { debounceUntil: holdUntil, overBudgetUntil: withheldUntil };
  const reports = (tells as Record<string, unknown>[]).map(({ id, owes }) => ({ id, unreported: owes }));
  if (!progress.opening) return { ...progress, ...renamed, reports };
  const { owed, ...opening } = progress.opening as Record<string, unknown>;
  return { ...progress, ...renamed, reports, opening: owed ? { ...opening, isReport: true } : opening };
}

/**
 * The first entry turns version 1 into version 2, and so on. A new field with a default needs no entry. Any other change
 * needs one, and a migration whose `oldestCode` keeps older code away. Statements that look inside the JSON, as in
 * `turns.ts`, must then allow for both versions.
 */
const UPGRADES: Upgrade[] = [toVersion2];

const instant = z.number();
const count = z.number().int();

/** The current shape. Unknown fields are kept, since a newer Kith that shares the database may have added them. */
const CURRENT: z.ZodType<Progress> = z.looseObject({
  stageSince: instant.nullable().default(null),
  readyAt: instant.nullable(),
  debounceUntil: instant,
  timedFor: z.looseObject({ mode: Mode.or(z.literal('paused')), pace: Pace, backAt: instant.nullable() }).nullable(),
  notBefore: instant,
  overBudgetUntil: instant.nullable(),
  filesUntil: instant.optional(),
  deferral: z.string().nullable(),
  lane: z.enum(LANES),
  stale: z.boolean(),
  rewrites: count,
  nextTurnId: z.string().nullable(),
  bubbles: z.array(z.looseObject({ text: z.string(), typingMs: z.number() })),
  sent: count,
  sendAt: instant.nullable(),
  unsent: z.array(z.string()),
  urgent: z.boolean(),
  modelFailingSince: instant.nullable(),
  opening: z
    .looseObject({
      reason: z.string().nullable(),
      anyHour: z.boolean(),
      isReport: z.literal(true).optional(),
      hasAdopted: z.literal(true).optional(),
      requestSeq: count.optional(),
    })
    .nullable(),
  leave: z.looseObject({ mode: Mode, reason: z.string().nullable(), ms: z.number() }).nullable(),
  stateChange: z
    .looseObject({ given: Metadata.nullable(), basis: z.string(), previous: Metadata, stored: Metadata })
    .nullable()
    .default(null),
  variant: z.string().nullable().default(null),
  acts: count,
  reports: z.array(z.looseObject({ id: z.string(), unreported: CallStatus.or(z.literal('reminder')) })),
  awaits: z.string().nullable(),
  handedOff: z.boolean(),
  forAdults: z.boolean().optional(),
  paidFor: z.string().optional(),
  redo: z
    .looseObject({ texts: z.array(z.string()), instruction: z.string().nullable(), hasActed: z.boolean() })
    .optional(),
  changedState: z.looseObject({ before: Metadata, after: Metadata }).optional(),
  answered: z.looseObject({ messageId: z.string(), isBuried: z.boolean() }).optional(),
  reaction: z.string().optional(),
  noPicture: z.boolean().optional(),
  awaitsFloor: z.boolean().optional(),
  restarts: count.optional(),
  traceContexts: z.array(z.string()).optional(),
  nextTraceContexts: z.array(z.string()).optional(),
});

/** The first release stored no version. */
const Versioned = z.looseObject({ version: z.number().int().min(1).default(1) });

/**
 * A turn that has ended is stored without the fields that have these values. No statement looks inside such a turn. The
 * values are part of the stored format, so they must not follow those that a new turn starts with.
 */
const blankProgress = (): Record<string, unknown> =>
  ({
    readyAt: null,
    timedFor: null,
    notBefore: 0,
    overBudgetUntil: null,
    deferral: null,
    lane: 'live',
    stale: false,
    rewrites: 0,
    nextTurnId: null,
    bubbles: [],
    sendAt: null,
    unsent: [],
    urgent: false,
    modelFailingSince: null,
    opening: null,
    leave: null,
    stateChange: null,
    variant: null,
    acts: 0,
    reports: [],
    awaits: null,
    handedOff: false,
  }) satisfies Partial<Progress>;

function withoutBlanks(progress: Progress): Progress {
  const blank = blankProgress();
  const given = Object.entries(progress).filter(([field, value]) => !isDeepStrictEqual(value, blank[field]));
  return Object.fromEntries(given) as Progress;
}

export function toStoredTurn(turn: Turn, upgrades: Upgrade[] = UPGRADES): Turn & { progress: { version: number } } {
  const progress = turn.endedAt === null ? turn.progress : withoutBlanks(turn.progress);
  return { ...turn, progress: { ...progress, version: upgrades.length + 1 } };
}

export function fromStoredTurn<Row extends Turn>(row: Row, upgrades: Upgrade[] = UPGRADES): Row {
  const unreadable = (why: string): Error => new Error(`Cannot read the stored progress of turn ${row.id}: ${why}`);
  function parse<T>(schema: z.ZodType<T>, value: unknown): T {
    const { success, data, error } = schema.safeParse(value);
    if (success) return data;
    throw unreadable(z.prettifyError(error));
  }
  const { version, ...stored } = parse(Versioned, row.progress);
  if (version > upgrades.length + 1)
    throw unreadable(`it has version ${version}, from a newer Kith. Upgrade this one.`);
  const upgraded = upgrades.slice(version - 1).reduce((progress, upgrade) => upgrade(progress), stored);
  return { ...row, progress: parse(CURRENT, row.endedAt === null ? upgraded : { ...blankProgress(), ...upgraded }) };
}
