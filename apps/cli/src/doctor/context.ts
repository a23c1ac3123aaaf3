import { replyTask } from '@kith/brain';
import type { Config } from '@kith/contracts';
import type { Provider } from '@kith/models';
import { rootOf } from '../servers/endpoint.ts';
import { findModel, inspect } from '../servers/inspect.ts';
import { KINDS } from '../servers/kinds.ts';
import { MIN_CONTEXT_TOKENS, ROOMY_CONTEXT_TOKENS } from '../trial/limits.ts';
import { failed, passed, type Verdict, warned } from './finding.ts';

/**
 * Compares a server's context size with what Kith will send. Returns undefined if the server does not state its size.
 */
export async function checkContext(
  { name, preset, url, key, headers, contextTokens }: Provider,
  model: string,
  { promptTokens, sampling }: Config,
): Promise<Verdict | undefined> {
  if (!url || (preset !== 'ollama' && preset !== 'compatible')) return undefined;
  const inventory = await inspect({ root: rootOf(url), key, headers });
  const has = inventory && findModel(inventory, model)?.contextTokens;
  if (!inventory || !has) return undefined;

  const { enlarge } = KINDS[inventory.kind];
  const unlimited = promptTokens + (sampling.conversation?.maxTokens ?? replyTask.maxTokens);
  const needs = Math.min(contextTokens ?? Infinity, unlimited);
  const found = `the server has ${has} tokens, and a prompt with its answer takes up to ${needs}`;
  const setting = `providers.${name}.contextTokens to ${has}`;
  if (has < MIN_CONTEXT_TOKENS) return failed(`${found}. No prompt fits: ${enlarge(needs)}`);
  if (has < needs) return failed(`${found}. Set ${setting}, or ${enlarge(needs)}`);
  if (has < ROOMY_CONTEXT_TOKENS)
    return warned(`${found}. That leaves little room for the chat: ${enlarge(ROOMY_CONTEXT_TOKENS)}`);
  return passed(needs < Math.min(has, unlimited) ? `${found}. To use more, set ${setting}` : found);
}
