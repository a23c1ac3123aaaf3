import type { DueStep, Instant, Lane, StepKind, TraceContext } from '@kith/contracts';
import { TURN_STEPS, type TurnStep } from '@kith/core';
import type { Database, Sql } from './database/database.ts';
import { lookUp } from './database/look-up.ts';
import { type Mergeable, mergeableRead, mergeableWrite } from './database/mergeable.ts';

export const STEP_COLUMNS = 'kind, subject, revision, due_at, lane';

/**
 * Matches a turn's step of any kind. `|| ''` makes it a filter and not an index condition, so that one descent of the
 * index by subject finds the step.
 */
export const IS_TURN_STEP = `kind || '' in (${TURN_STEPS.map((kind) => `'${kind}'`)})`;

/** The subject of a delivery's step. Pending deliveries are indexed by exactly this expression. */
export const STREAM = "endpoint_id || '.' || stream";

export interface StepPlan {
  kind: StepKind;
  subject: string;
  dueAt: Instant | null;
  lane: Lane;
}

const UPSERT = `put as (
    insert into steps (kind, subject, due_at, lane, trace_context) select $1, $2, $3::bigint, $4, $5 from given
    on conflict (subject, kind) do update
      set revision = excluded.revision, due_at = excluded.due_at, lane = excluded.lane, attempts = 0, failing_since = null,
        leased = false, detail = null, trace_context = excluded.trace_context
    returning ${STEP_COLUMNS})
  select given.n as "#", put.* from put join given on subject = $2`;

const PUT = mergeableWrite({ key: 2 }, `with ${UPSERT}`);
const MOVE = mergeableWrite(
  { key: 2 },
  `with gone as (delete from steps using given where ${lookUp('subject', '$2')} and ${IS_TURN_STEP} and kind || '' <> $1), ${UPSERT}`,
);
const END = mergeableWrite(
  { key: 1 },
  `delete from steps using given where ${lookUp('subject', '$1')} and ${IS_TURN_STEP}`,
);

const unparked = (steps: DueStep[]): DueStep[] => steps.filter((step) => step.dueAt !== null);

/** Sets a step anew, under a new revision. */
export async function putStep(sql: Sql, { kind, subject, dueAt, lane }: StepPlan): Promise<DueStep[]> {
  return unparked(await sql.query(PUT, [kind, subject, dueAt, lane, sql.traceContext?.() ?? null]));
}

/** Adds a step unless that work is already pending. */
export function ensureStep(sql: Sql, { kind, subject, dueAt, lane }: StepPlan): Promise<DueStep[]> {
  return sql.query(
    `insert into steps (kind, subject, due_at, lane, trace_context) values ($1, $2, $3, $4, $5)
     on conflict do nothing returning ${STEP_COLUMNS}`,
    [kind, subject, dueAt, lane, sql.traceContext?.() ?? null],
  );
}

/** Deletes a step whatever its revision, and tells whether there was one. */
export async function dropStep(sql: Sql, kind: StepKind, subject: string): Promise<boolean> {
  return (
    (await sql.query('delete from steps where subject = $1 and kind = $2 returning 1', [subject, kind])).length > 0
  );
}

/** Makes a subject's steps of these kinds due now, under new revisions. One that is under way starts again. */
export function hastenSteps(sql: Sql, subject: string, kinds: StepKind[], now: Instant): Promise<DueStep[]> {
  return sql.query(
    `update steps set revision = nextval('revisions'), due_at = $3, attempts = 0, detail = null
     where subject = $1 and kind = any($2) returning ${STEP_COLUMNS}`,
    [subject, kinds, now],
  );
}

/** Makes a step due now, if it is parked. */
export function unparkStep(sql: Sql, kind: StepKind, subject: string, now: Instant): Promise<DueStep[]> {
  return sql.query(
    `update steps set revision = nextval('revisions'), due_at = $3
     where subject = $1 and kind || '' = $2 and due_at is null returning ${STEP_COLUMNS}`,
    [subject, kind, now],
  );
}

/** Tells whether a step exists and is not parked. */
export async function isStepSet(sql: Sql, kind: StepKind, subject: string): Promise<boolean> {
  const text = "select from steps where subject = $1 and kind || '' = $2 and due_at is not null";
  return (await sql.query(text, [subject, kind])).length > 0;
}

/** Starts an opener timer in each of a persona's conversations whose user has written, spread over `spreadMs`. */
export async function startOpenerTimers(sql: Sql, personaKey: string, now: Instant, spreadMs: number): Promise<void> {
  await sql.query(
    `insert into steps (kind, subject, due_at, lane)
     select 'opener', id, $2::bigint + abs(hashtext(id)::bigint) % $3, 'background' from conversations
     where persona_key = $1 and exists (select from user_participants where conversation_id = id and last_inbound_at is not null)
     on conflict do nothing`,
    [personaKey, now, spreadMs],
  );
}

/** Replaces a conversation's turn step, whatever its kind. */
export async function moveTurnStep(
  sql: Sql,
  conversationId: string,
  step: TurnStep | null,
  traceContext: TraceContext | null = null,
): Promise<DueStep[]> {
  if (step) return unparked(await sql.query(MOVE, [step.kind, conversationId, step.dueAt, step.lane, traceContext]));
  return sql.query(END, [conversationId]);
}

export async function turnStepOf(sql: Sql, conversationId: string): Promise<DueStep | undefined> {
  const text = `select ${STEP_COLUMNS} from steps where subject = $1 and ${IS_TURN_STEP}`;
  return unparked(await sql.query(text, [conversationId]))[0];
}

/** Matches a step unless it has moved. A revision is never reused, so the kind need not be compared. */
export const THIS_STEP = `${lookUp('subject', '$1')} and revision = $2::bigint`;
export const keyOf = (step: DueStep): unknown[] => [step.subject, step.revision];

export interface Claim {
  attempts: number;
  failingSince: Instant | null;
  /** The span that set the step, if tracing was on. */
  traceContext?: TraceContext | null;
}

const LOCK = `select subject from steps where ${THIS_STEP} for update`;
const TRY_LOCK = mergeableRead(`${LOCK} skip locked`);

/** Locks a step for the rest of the transaction. Gives false if the step has moved. */
export async function lockStep(sql: Sql, step: DueStep): Promise<boolean> {
  const [row] = await sql.query<{ subject: string }>(sql.shared ? TRY_LOCK : LOCK, keyOf(step));
  sql.shared?.claim(row?.subject);
  return row !== undefined;
}

// A claim's commit does not wait for the disk, since a count that a crash of Postgres loses is no fault of the step's.
// The embedded database has no fsync, and commits as usual. An asynchronous commit would stay in the memory of the very
// process that the step may kill, and the count would be lost.
const COMMIT_MODE = "case current_setting('fsync') when 'on' then 'off' else 'on' end";
const claiming = (where: string): Mergeable =>
  mergeableWrite(
    { key: 1 },
    `update steps set attempts = attempts + 1 from given where ${where}
    returning given.n as "#", attempts, failing_since, trace_context, set_config('synchronous_commit', ${COMMIT_MODE}, true)`,
  );
const CLAIM = claiming(THIS_STEP);
const TRY_CLAIM = claiming(`ctid = (select ctid from steps where ${THIS_STEP} for update skip locked)`);

/**
 * Counts an attempt before it runs, so that even one that kills its process is counted. Gives null if the step has
 * moved.
 */
export async function claimStep(db: Database, step: DueStep): Promise<Claim | null> {
  const [[claim]] = await db.together((sql) => [sql.query<Claim>(TRY_CLAIM, keyOf(step))], {
    sharedAs: `claim ${step.lane}`,
  });
  return claim ?? (await db.hot.query<Claim>(CLAIM, keyOf(step)))[0] ?? null;
}

export async function finishStep(sql: Sql, step: DueStep): Promise<boolean> {
  return (await sql.query(`delete from steps where ${THIS_STEP} returning 1`, keyOf(step))).length > 0;
}

interface Postponement {
  dueAt: Instant;
  lane?: Lane;
  attempts: number;
  failingSince?: Instant | null;
  /** Why the step has to wait, in words for an operator. */
  detail?: string | undefined;
}

/** Gives a step a new time and revision, and ends any lease on it, unless it has moved. */
export function postponeStep(sql: Sql, step: DueStep, to: Postponement): Promise<DueStep[]> {
  return sql.query(
    `update steps set revision = nextval('revisions'), due_at = $3, lane = $4, attempts = $5, leased = false, failing_since = $6,
       detail = $7
     where ${THIS_STEP} returning ${STEP_COLUMNS}`,
    [...keyOf(step), to.dueAt, to.lane ?? step.lane, to.attempts, to.failingSince ?? null, to.detail ?? null],
  );
}

/** Makes a persona's waiting turns due, so that each is timed again. Gives the first few; the sweep feeds in the rest. */
export function wakeWaitingTurns(sql: Sql, personaKey: string, now: Instant): Promise<DueStep[]> {
  return sql.query(
    `with woken as (
       update steps set revision = nextval('revisions'), due_at = $2
       where kind = 'recall' and (due_at is null or due_at > $2)
         and subject in (select id from conversations where persona_key = $1)
       returning ${STEP_COLUMNS})
     select * from woken limit 100`,
    [personaKey, now],
  );
}

/**
 * Lists the earliest steps of each kind and lane that are due by `until`. Steps under way do not count against `limit`.
 * The `lateral` makes one short index scan for each kind and lane.
 */
export function dueSteps(sql: Sql, kinds: readonly StepKind[], until: Instant, limit: number): Promise<DueStep[]> {
  return sql.query(
    `select ${STEP_COLUMNS} from unnest($1::text[]) k, unnest(array['live', 'background']) l,
     lateral (
       select *, count(*) filter (where attempts = 0) over (order by due_at rows unbounded preceding) as waiting
       from steps where kind = k and lane = l and due_at <= $2 order by due_at limit 10 * $3) head
     where waiting <= $3 order by due_at, revision`,
    [kinds, until, limit],
  );
}
