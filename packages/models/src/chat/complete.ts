import type { TextRequest, Usage } from '../adapters.ts';
import { ModelError } from '../errors.ts';
import { Rejection } from '../http/failures.ts';
import { estimateTokens } from '../text.ts';
import type { ChatAnswer, ChatCall, SendChat } from './call.ts';
import type { TokenLimits } from './limits.ts';
import { promptSize, withoutSystemRole } from './prompt.ts';
import type { IgnoredSettings } from './tuning.ts';

export type Complete = (
  request: TextRequest & Pick<ChatCall, 'picture'>,
  format?: ChatCall['format'],
) => Promise<{ text: string; usage: Usage }>;

/** These patterns match what chat templates and hosted APIs say when they take no system message. */
const NO_SYSTEM_ROLE = [
  /(system|developer) (role|message|prompt|instruction)s? (is |are )?(not |un)(supported|allowed|enabled)/i,
  /(not support|unsupported|unknown|invalid) (the |a )?(role\W+)?\W?system/i,
  /roles must alternate|only user and (assistant|model) roles/i,
];

function adviceOnCut({ contextTokens, thinks }: TokenLimits, { boundByContext }: { boundByContext: boolean }): string {
  const more = boundByContext
    ? `The context of ${contextTokens} tokens leaves no more room. Give the server a larger one and set contextTokens to it`
    : 'Raise maxTokens under sampling';
  return `${more}${thinks ? ', or lower reasoningEffort' : ''}.`;
}

/**
 * Gets whole answers from one model. A call that is refused for its limit, a setting or its system message is adjusted
 * and sent again.
 */
export function completer(model: string, send: SendChat, limits: TokenLimits, ignored: IgnoredSettings): Complete {
  let takesSystemRole = true;

  /**
   * Returns the call to make in place of a refused one, or null. Each change takes something away, so the tries are
   * few.
   */
  function adjusted(call: ChatCall, request: TextRequest, error: Rejection): ChatCall | null {
    if (call.messages.some(({ role }) => role === 'system') && NO_SYSTEM_ROLE.some((words) => error.says(words))) {
      takesSystemRole = false;
      return { ...call, messages: withoutSystemRole(call.messages) };
    }
    const limit = limits.noteRefusal(error, request, call.messages, call.limit);
    if (limit) return { ...call, limit };
    return ignored.noteRefusal(error, request, call.tuning) ? { ...call, tuning: ignored.tuningOf(request) } : null;
  }

  function finished(answer: ChatAnswer, call: ChatCall, request: TextRequest): { text: string; usage: Usage } {
    const { text, ending } = answer;
    const usage = answer.usage ?? { inputTokens: promptSize(call.messages), outputTokens: estimateTokens(text) };
    const boundByContext = call.limit < limits.wanted(request) && limits.contextTokens < Infinity;
    limits.noteAnswer(answer, ending === 'cut' ? Math.max(usage.outputTokens, call.limit) : usage.outputTokens);
    if (ending === 'done') return { text, usage };
    if (ending === 'refused') throw new ModelError('model_refused', `${model} refused to answer.`, { usage });
    if (ending === 'invalid')
      throw new ModelError('model_invalid_output', `The answer of ${model} did not keep to the schema.`, { usage });
    const cause = `The answer of ${model} was cut off by the token limit.`;
    throw new ModelError('model_truncated', `${cause} ${adviceOnCut(limits, { boundByContext })}`, { usage });
  }

  return async (request, format) => {
    const messages = takesSystemRole ? request.messages : withoutSystemRole(request.messages);
    const limit = limits.limitFor(request, messages);
    const { picture, signal } = request;
    let call: ChatCall = { messages, picture, limit, tuning: ignored.tuningOf(request), format, signal };
    for (;;) {
      try {
        return finished(await send(call), call, request);
      } catch (error) {
        const next = error instanceof Rejection && adjusted(call, request, error);
        if (!next) throw error;
        call = next;
      }
    }
  };
}
