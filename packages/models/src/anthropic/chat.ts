import type { Anthropic } from '@anthropic-ai/sdk';
import { z } from 'zod';
import type { Media } from '../adapters.ts';
import type { ChatAnswer, ChatCall, SendChat } from '../chat/call.ts';
import { breakpointsIn } from '../chat/prompt.ts';
import { ModelError } from '../errors.ts';
import type { Endpoint } from '../http/connection.ts';
import type { Client } from './client.ts';
import { connectAnthropic } from './connect.ts';

const count = z.number().int().min(0).max(1e9);

const Message = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  stop_reason: z.string().nullish(),
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      cache_read_input_tokens: count.nullish(),
      cache_creation_input_tokens: count.nullish(),
    })
    .nullish()
    .catch(null),
});

const ENDINGS = new Map<unknown, ChatAnswer['ending']>([
  ['max_tokens', 'cut'],
  ['model_context_window_exceeded', 'cut'],
  ['refusal', 'refused'],
  ['schema_enforcement_failed', 'invalid'],
] satisfies [Anthropic.StopReason, ChatAnswer['ending']][]);

function pictureBlock({ bytes, mediaType }: Media): Anthropic.ImageBlockParam {
  const type = mediaType as Anthropic.Base64ImageSource['media_type'];
  return { type: 'image', source: { type: 'base64', media_type: type, data: Buffer.from(bytes).toString('base64') } };
}

function bodyOf(model: string, call: ChatCall, client: Client): Anthropic.MessageCreateParamsNonStreaming {
  const breakpoints = breakpointsIn(call.messages);
  const first = call.messages.findIndex(({ role }) => role === 'user');
  const system: Anthropic.TextBlockParam[] = [];
  const messages: Anthropic.MessageParam[] = [];
  for (const [index, { role, content: text }] of call.messages.entries()) {
    const block: Anthropic.TextBlockParam = { type: 'text', text };
    if (breakpoints.includes(index)) block.cache_control = { type: 'ephemeral' };
    if (role === 'system') system.push(block);
    else
      messages.push({ role, content: call.picture && index === first ? [pictureBlock(call.picture), block] : [block] });
  }
  const effort = call.tuning.reasoningEffort;
  const output: Anthropic.OutputConfig = {
    ...(effort && effort !== 'none' && { effort: effort === 'minimal' ? 'low' : effort }),
    ...(call.format?.type === 'json_schema' && { format: client.formatOf(call.format.schema) }),
  };
  return {
    model,
    max_tokens: call.limit,
    messages,
    ...(system.length > 0 && { system }),
    ...(effort === 'none' && { thinking: { type: 'disabled' } }),
    ...(Object.keys(output).length > 0 && { output_config: output }),
  };
}

function answerOf({ content, stop_reason, usage }: z.output<typeof Message>): ChatAnswer {
  const cachedTokens = usage?.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = usage?.cache_creation_input_tokens ?? 0;
  return {
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    ending: ENDINGS.get(stop_reason) ?? 'done',
    reasoned: content.some(({ type }) => type.endsWith('thinking')),
    // Anthropic's `input_tokens` leaves out what it read from its cache or wrote to it.
    usage: usage && {
      inputTokens: usage.input_tokens + cachedTokens + cacheWriteTokens,
      outputTokens: usage.output_tokens,
      cachedTokens,
      cacheWriteTokens,
    },
  };
}

/** Sends chats through Anthropic's Messages API. */
export function anthropicChat(endpoint: Endpoint<string>): SendChat {
  const { server, call } = connectAnthropic(endpoint);
  return async (chat) => {
    // `messages.create` prints a warning on each call to a deprecated model, whatever the log level.
    const answer = await call(
      (client, options) => client.post('/v1/messages', { ...options, body: bodyOf(server.model, chat, client) }),
      chat.signal,
    );
    const message = Message.safeParse(answer).data;
    if (!message) throw new ModelError('model_unavailable', `${server.origin} answered without a message.`);
    return answerOf(message);
  };
}
