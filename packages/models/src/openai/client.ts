import { type APIError, OpenAI } from 'openai';
import type { Endpoint } from '../http/connection.ts';
import { sdkOptions, withoutVariables } from '../http/sdk.ts';

class Client extends OpenAI {
  /** Keeps an error's whole body. The SDK keeps only its `error` field, which vLLM's and Gemini's bodies lack. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return super.makeStatusError(status, { error: body ?? text }, text, headers);
  }
}

export function createClient(endpoint: Endpoint): OpenAI {
  return withoutVariables('OPENAI_', () => new Client(sdkOptions(endpoint)));
}
