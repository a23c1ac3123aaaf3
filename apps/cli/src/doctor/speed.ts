import type { Provider } from '@kith/models';
import { duration, timeoutFor } from '../trial/limits.ts';
import { failed, passed, type Verdict, warned } from './finding.ts';
import type { SchemaTrial } from './schemas.ts';

/**
 * Compares the slowest call with the timeout. A cut-off answer does not count, since its length is the model's fault.
 */
export function judgeSpeed(
  trials: SchemaTrial[],
  { name, timeoutSeconds, concurrency }: Provider,
): Verdict | undefined {
  const [slowest] = trials.filter(({ error }) => !error || error.code === 'model_timeout').sort((a, b) => b.ms - a.ms);
  if (!slowest) return undefined;
  const took = `${slowest.name} took ${slowest.error ? 'over ' : ''}${duration(slowest.ms)}`;
  const found = `${took}, and the timeout is ${timeoutSeconds} s`;
  const oneAtATime =
    concurrency === undefined ? `, and for a server of your own providers.${name}.concurrency to 1` : '';
  const fix = `Set providers.${name}.timeoutSeconds to ${timeoutFor(slowest.ms)}${oneAtATime}, or choose a faster model`;
  if (slowest.error || slowest.ms > timeoutSeconds * 1000) return failed(`${found}. ${fix}`);
  if (slowest.ms > timeoutSeconds * 500) return warned(`${found}. Real prompts are longer. ${fix}`);
  return passed(found);
}
