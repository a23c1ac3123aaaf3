import type { Runtime } from '../runtime.ts';
import { isTracingOn } from './settings.ts';

/**
 * Gives a runtime that traces its work as `service`, if the standard variables ask for that. Otherwise it gives the same
 * runtime, and loads nothing.
 */
export async function withTracing(runtime: Runtime, service: string): Promise<Runtime> {
  return isTracingOn(runtime.env) ? (await import('./start.ts')).startTracing(runtime, service) : runtime;
}
