import { type DueStep, errorTypeOf, type SpanStart, type StepKind } from '@kith/contracts';
import { TURN_STEPS } from '@kith/core';
import type { Claim } from '@kith/store';
import type { Engine } from '../engine.ts';
import { OverBudget } from '../models/budget.ts';
import { NotNow } from '../models/slots.ts';

/**
 * These steps serve one message or one turn, and so join the trace of whatever set them. Any other step may set itself
 * again for ever, so each of its runs begins a trace, with a link to that one.
 */
const JOINS_TRACE: readonly StepKind[] = [...TURN_STEPS, 'perceive', 'speaker', 'act', 'screen', 'screen_file'];

/** Runs one attempt at a step in a span, if tracing is on. */
export function inStepSpan<T>({ tracer }: Engine, step: DueStep, claim: Claim, run: () => Promise<T>): Promise<T> {
  if (!tracer) return run();
  // One `deliver` step sends events of many traces, so its requests have spans and it has none.
  if (step.kind === 'deliver') return tracer.outside(run);
  const cause = claim.traceContext ?? null;
  const start: SpanStart = {
    name: step.kind,
    kind: 'consumer',
    ...(JOINS_TRACE.includes(step.kind) ? { parent: cause } : { parent: null, links: [cause] }),
    attributes: { 'kith.step.lane': step.lane, 'kith.step.attempt': claim.attempts },
  };
  return tracer.span(start, run);
}

/** Fails the step's span, unless the error only makes the step wait. */
export function failStepSpan({ tracer }: Engine, error: unknown): void {
  if (!(error instanceof NotNow || error instanceof OverBudget)) tracer?.current()?.fail(errorTypeOf(error));
}
