import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import { Raw } from './http.ts';

export function anthropicError(status: number, type: string, message: string, headers = {}): Raw {
  return new Raw(status, { type: 'error', error: { type, message } }, headers);
}

const Text = z.strictObject({
  type: z.literal('text'),
  text: z.string().min(1),
  cache_control: z.strictObject({ type: z.literal('ephemeral') }).optional(),
});
const Image = z.strictObject({
  type: z.literal('image'),
  source: z.strictObject({
    type: z.literal('base64'),
    media_type: z.enum(['image/jpeg', 'image/png', 'image/gif', 'image/webp']),
    data: z.base64(),
  }),
});
const Content = z.union([z.string(), z.array(z.union([Text, Image]))]);

/** The keywords that structured outputs do not take. */
const UNSUPPORTED = /"(minimum|maximum|multipleOf|minLength|maxLength|maxItems)":/;

/** The part of the Messages API's request that Kith uses. The API refuses any field that it does not know. */
const Request = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(1),
  system: Content.optional(),
  messages: z.array(z.strictObject({ role: z.enum(['user', 'assistant']), content: Content })).min(1),
  thinking: z.strictObject({ type: z.enum(['adaptive', 'disabled']) }).optional(),
  output_config: z
    .strictObject({
      effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).optional(),
      format: z
        .strictObject({
          type: z.literal('json_schema'),
          schema: z.looseObject({}).refine((schema) => !UNSUPPORTED.test(JSON.stringify(schema)), 'Not supported'),
        })
        .optional(),
    })
    .optional(),
});

/** Answers `POST /v1/messages` as a Claude that thinks first. */
export function answerMessages(body: unknown, headers: IncomingHttpHeaders): Raw {
  const invalid = (message: string): Raw => anthropicError(400, 'invalid_request_error', message);
  if (!headers['anthropic-version']) return invalid('anthropic-version: header is required');
  const { data, error } = Request.safeParse(body);
  if (!data) return invalid(z.prettifyError(error));
  return new Raw(200, {
    type: 'message',
    role: 'assistant',
    content: [
      { type: 'thinking', thinking: 'private thoughts', signature: 'signed' },
      { type: 'text', text: data.output_config?.format ? '{"colour": "green"}' : 'Green.' },
    ],
    stop_reason: 'end_turn',
    usage: { input_tokens: 10, cache_read_input_tokens: 60, cache_creation_input_tokens: 30, output_tokens: 20 },
  });
}
