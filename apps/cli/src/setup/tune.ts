import { REPLY_SAMPLE } from '@kith/brain';
import { KithError } from '@kith/contracts';
import type { Provider } from '@kith/models';
import { findModel, inspect } from '../servers/inspect.ts';
import { KINDS } from '../servers/kinds.ts';
import { MIN_CONTEXT_TOKENS, ROOMY_CONTEXT_TOKENS, timeoutFor } from '../trial/limits.ts';
import { type Measured, runTrial, type Subject, splitId } from '../trial/trial.ts';
import type { Dialog } from './dialog.ts';
import type { ProviderEntry, Server } from './source.ts';

/** Preparing a persona writes about this many tokens, which is the longest answer in ordinary use. */
const LONGEST_ANSWER_TOKENS = 1000;

/**
 * Estimates how long the longest call will take. `cold` includes reading a prompt, and a real one is about twice as
 * long.
 */
const longestCallMs = (cold: Measured, warm: Measured): number =>
  2 * cold.ms + (LONGEST_ANSWER_TOKENS * warm.ms) / Math.max(1, warm.outputTokens);

/** Reads the context size that the server gave the model, now that the exchange has loaded it. */
export async function contextSettings(server: Server, subject: Subject, dialog: Dialog): Promise<ProviderEntry> {
  const { provider, name } = splitId(subject.id);
  const contextTokens = findModel((await inspect(server)) ?? server, name)?.contextTokens;
  if (!contextTokens) {
    dialog.warn(`The server does not state its context size. If it is small, set providers.${provider}.contextTokens.`);
    return {};
  }
  const small = `The model has a context of ${contextTokens} tokens`;
  const fix = `${KINDS[server.kind].enlarge(ROOMY_CONTEXT_TOKENS)}, then run setup again.`;
  if (contextTokens < MIN_CONTEXT_TOKENS)
    throw new KithError(
      'unavailable',
      `${small}, which holds no prompt, so no setting was changed. To mend it, ${fix}`,
    );
  if (contextTokens < ROOMY_CONTEXT_TOKENS) dialog.warn(`${small}, which holds little of a chat. For more, ${fix}`);
  return { contextTokens };
}

/** Chooses the concurrency and the timeout for a server on the user's own hardware. */
export async function paceSettings(
  server: Server,
  subject: Subject,
  { timeoutSeconds, concurrency }: Provider,
  cold: Measured,
  dialog: Dialog,
): Promise<ProviderEntry> {
  const isTooSlow = (ms: number): boolean => 2 * ms > timeoutSeconds * 1000;
  let longest = longestCallMs(cold, cold);
  if (isTooSlow(longest)) {
    // The first reply also loaded the model and read the prompt. The server has both now, so a second times the writing.
    const warm = await dialog.waiting('Timing a second reply', () => runTrial(subject, REPLY_SAMPLE, { retry: false }));
    if (warm.outputTokens > 0) longest = longestCallMs(cold, warm);
  }
  if (isTooSlow(longest)) return { concurrency: 1, timeoutSeconds: timeoutFor(longest) };
  // vLLM batches calls. The others queue them or split their context, and only Kith's queue puts replies first.
  return server.kind === 'vllm' || concurrency !== undefined ? {} : { concurrency: 1 };
}
