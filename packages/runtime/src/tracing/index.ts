import type { Runtime } from '../runtime.ts';
import { isTracingOn, tracingProblems } from './settings.ts';

/**
 * Gives a runtime that traces its work as `service`, if the standard variables ask for that. Otherwise it gives the same
 * runtime, and loads nothing. Settings that Kith cannot follow do not stop it, since a cluster may give them to every
 * program that it runs.
 */
export async function withTracing(runtime: Runtime, service: string): Promise<Runtime> {
  const problems = tracingProblems(runtime.env);
  for (const problem of problems) runtime.log.warn({}, `Tracing is off. ${problem}`);
  if (!isTracingOn(runtime.env) || problems.length > 0) return runtime;
  return (await import('./start.ts')).startTracing(runtime, service);
}
