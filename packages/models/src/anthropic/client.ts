import { Anthropic, type APIError } from '@anthropic-ai/sdk';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import type { Endpoint } from '../http/connection.ts';
import { Rejection } from '../http/failures.ts';
import { sdkOptions, withoutVariables } from '../http/sdk.ts';

type Schema = Record<string, unknown>;

const formats = new WeakMap<Schema, Anthropic.JSONOutputFormat>();

export class Client extends Anthropic {
  /** Keeps the body of an error that is not JSON, such as a gateway's. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return super.makeStatusError(status, { error: body ?? text }, text, headers);
  }

  /** Converts a schema for Anthropic. The SDK moves the keywords that the API refuses into descriptions. */
  formatOf(schema: Schema): Anthropic.JSONOutputFormat {
    try {
      const format = formats.get(schema) ?? { type: 'json_schema', schema: transformJSONSchema(schema) };
      formats.set(schema, format);
      return format;
    } catch (error) {
      const words = `Invalid schema: ${(error as Error).message}`;
      throw new Rejection('model_bad_request', words, words);
    }
  }
}

export function createClient(endpoint: Endpoint): Client {
  const options = sdkOptions(endpoint);
  // The SDK's paths begin with /v1, which a base URL usually ends in.
  const baseURL = options.baseURL.replace(/\/v1$/, '');
  return withoutVariables('ANTHROPIC_', () => new Client({ ...options, baseURL, openTelemetry: false }));
}
