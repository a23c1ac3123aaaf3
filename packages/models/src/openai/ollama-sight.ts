// Ollama drops a picture that its model cannot see, and the model then describes one that it has made up.
import type { OpenAI } from 'openai';
import { z } from 'zod';
import { ModelError } from '../errors.ts';
import type { Connection } from '../http/connection.ts';

const FromOllama = z.object({ system_fingerprint: z.literal('fp_ollama') });
const Details = z.object({ capabilities: z.array(z.string()) });

/**
 * Gives a check that tells whether the model that answered about a picture cannot have seen it. It knows Ollama by
 * its answer, whatever the preset, and trusts one that does not list its model's capabilities.
 */
export function blindnessCheck({
  server,
  call,
}: Connection<OpenAI>): (answer: object, signal?: AbortSignal) => Promise<boolean> {
  let sees = false;
  return async (answer, signal) => {
    if (sees || !FromOllama.safeParse(answer).success) return false;
    const details = await call((client, options) => {
      const url = `${client.baseURL.replace(/\/v1$/, '')}/api/show`;
      return client.post(url, { body: { model: server.model }, ...options });
    }, signal).catch((error: unknown) => {
      if (!(error instanceof ModelError) || error.retryable) throw error;
    });
    sees = Details.safeParse(details).data?.capabilities.includes('vision') ?? true;
    return !sees;
  };
}
