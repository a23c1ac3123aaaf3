import type { OpenAI } from 'openai';
import type { ChatMessage, Media } from '../adapters.ts';
import type { ChatCall, SendChat } from '../chat/call.ts';
import { statedOutputLimit } from '../chat/limits.ts';
import { breakpointsIn } from '../chat/prompt.ts';
import { cannotSee } from '../chat/vision.ts';
import type { Connection } from '../http/connection.ts';
import { Rejection } from '../http/failures.ts';
import type { Preset } from '../presets.ts';
import { readCompletion } from './completion.ts';
import { picturePart } from './media.ts';
import { blindnessCheck } from './ollama-sight.ts';

/** A dialect records which fields one server accepts, among those in which servers of this API differ. */
interface Dialect {
  limitField: Preset['tokenLimitField'];
  cacheMarks: ReturnType<NonNullable<Preset['cacheMarks']>>;
  takesTemplateVariables: boolean;
}

const MARKS = { cache_control: { type: 'ephemeral' }, prompt_cache_breakpoint: { mode: 'explicit' } };

function marked(messages: ChatMessage[], field: Dialect['cacheMarks']): OpenAI.ChatCompletionMessageParam[] {
  if (!field) return messages;
  // OpenAI matches only the breakpoints that a request repeats, and the end of the history moves with each turn.
  const breakpoints = breakpointsIn(messages).filter(
    (index) => field === 'cache_control' || messages[index]?.role === 'system',
  );
  return messages.map(({ role, content }, index) =>
    breakpoints.includes(index)
      ? { role, content: [{ type: 'text', text: content, [field]: MARKS[field] }] }
      : { role, content },
  );
}

function withPicture(messages: ChatMessage[], picture: Media): OpenAI.ChatCompletionMessageParam[] {
  const first = messages.findIndex(({ role }) => role === 'user');
  return messages.map(({ role, content }, index) =>
    index === first
      ? { role: 'user', content: [picturePart(picture), { type: 'text', text: content }] }
      : { role, content },
  );
}

function responseFormatOf(format: ChatCall['format']): OpenAI.ChatCompletionCreateParams['response_format'] {
  if (format?.type !== 'json_schema') return format && { type: format.type };
  return { type: format.type, json_schema: { name: format.name, strict: true, schema: format.schema } };
}

/**
 * Returns the dialect to try after a refusal that names one of its fields, or null. A call changes each field at most
 * once.
 */
function adjusted(dialect: Dialect, first: Dialect, error: unknown): Dialect | null {
  if (!(error instanceof Rejection) || error.code !== 'model_bad_request') return null;
  const { limitField, cacheMarks, takesTemplateVariables } = dialect;
  if (cacheMarks && error.says(new RegExp(cacheMarks))) return { ...dialect, cacheMarks: undefined };
  if (takesTemplateVariables && error.says(/chat_template_kwargs/))
    return { ...dialect, takesTemplateVariables: false };
  if (limitField !== first.limitField || !error.says(new RegExp(limitField)) || statedOutputLimit(error)) return null;
  return { ...dialect, limitField: limitField === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens' };
}

/** Sends chats through OpenAI's chat completions. It remembers a dialect that the server accepted. */
export function openAiChat(connection: Connection<OpenAI>, preset: Preset): SendChat {
  const { server, call } = connection;
  const isBlind = blindnessCheck(connection);
  const { model } = server;
  let known: Dialect = {
    limitField: preset.tokenLimitField,
    cacheMarks: preset.cacheMarks?.(model),
    takesTemplateVariables: true,
  };

  function send({ messages, picture, limit, tuning, format, signal }: ChatCall, dialect: Dialect): Promise<object> {
    const body: OpenAI.ChatCompletionCreateParamsNonStreaming = {
      model,
      messages: picture ? withPicture(messages, picture) : marked(messages, dialect.cacheMarks),
      [dialect.limitField]: limit,
      temperature: tuning.temperature,
      top_p: tuning.topP,
      response_format: responseFormatOf(format),
      ...(tuning.reasoningEffort && preset.effortFields(tuning.reasoningEffort)),
      ...(!dialect.takesTemplateVariables && { chat_template_kwargs: undefined }),
    };
    return call((client, options) => client.chat.completions.create(body, options), signal);
  }

  return async (chat) => {
    const first = known;
    for (let dialect = first; ; ) {
      try {
        const answer = await send(chat, dialect);
        if (dialect !== first) known = dialect;
        if (chat.picture && (await isBlind(answer, chat.signal)))
          throw cannotSee(model, 'Ollama lists no vision among its capabilities.');
        return readCompletion(answer, server);
      } catch (error) {
        const next = adjusted(dialect, first, error);
        if (!next) throw error;
        dialect = next;
      }
    }
  };
}
