import { z } from 'zod';
import type { Instant } from './time.ts';

/** Which worker runs each kind of step. */
export const SERVICE_OF = {
  perceive: 'memory',
  recall: 'memory',
  sleep: 'memory',
  embed: 'memory',
  index: 'memory',
  adopt: 'memory',
  ingest: 'memory',
  purge: 'memory',
  embed_passages: 'memory',
  draft: 'response',
  render: 'response',
  screen: 'response',
  judge: 'response',
  screen_file: 'response',
  judge_file: 'response',
  speaker: 'response',
  act: 'response',
  story: 'response',
  prepare: 'schedule',
  plan: 'schedule',
  ahead: 'schedule',
  calendar: 'schedule',
  propose: 'schedule',
  digest: 'schedule',
  portrait: 'schedule',
  opener: 'schedule',
  open: 'schedule',
  trigger: 'schedule',
  fan_out: 'schedule',
  retime: 'schedule',
  discard: 'schedule',
  send: 'delivery',
  deliver: 'delivery',
  probe: 'delivery',
  expedite: 'delivery',
  mail: 'delivery',
} as const;

export type StepKind = keyof typeof SERVICE_OF;
export type Service = (typeof SERVICE_OF)[StepKind];

export const SERVICES: readonly Service[] = ['memory', 'response', 'schedule', 'delivery'];
export const STEP_KINDS = Object.keys(SERVICE_OF) as StepKind[];

export const LANES = ['live', 'background'] as const;
export type Lane = (typeof LANES)[number];

/** A step that waits to run. All pending work has this shape, and a queue job carries nothing else. */
export interface DueStep {
  kind: StepKind;
  subject: string;
  /**
   * Every change to the step raises its revision, and none is reused, so a late or repeated job finds no step to run.
   */
  revision: number;
  dueAt: Instant;
  lane: Lane;
  /**
   * Set by the commit that made a `deliver` step. Such a step has had no attempt, so it needs no claim: its lease counts
   * the first. A copy that the sweep offers is never fresh.
   */
  fresh?: true | undefined;
}

export const DueStep: z.ZodType<DueStep> = z.object({
  kind: z.enum(STEP_KINDS),
  subject: z.string(),
  revision: z.number(),
  dueAt: z.number(),
  lane: z.enum(LANES),
  fresh: z.literal(true).optional(),
});

/** What an operation gives back: its answer, and the steps that its caller should wake workers for. */
export interface Result<T> {
  value: T;
  due: DueStep[];
}
