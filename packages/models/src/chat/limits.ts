import type { ChatMessage, ModelLimits, TextRequest } from '../adapters.ts';
import type { Rejection } from '../http/failures.ts';
import { REASONING_TOKENS } from '../presets.ts';
import { withoutReasoning } from '../reasoning.ts';
import { estimateTokens } from '../text.ts';
import type { ChatAnswer } from './call.ts';
import { promptSize } from './prompt.ts';

/** The room for reasoning stops growing here, so that a model that thinks in circles has a bounded cost. */
const MOST_REASONING_TOKENS = 24_576;

/** Inline reasoning counts from this many characters. Less is an empty pair of tags, or a stray special token. */
const SHORTEST_REASONING = 32;

const STATED_CONTEXT = [
  /(?:context (?:length|size|window)|model length)(?: is| of| only)* \(?(\d+)/i,
  /max_model_len\D{0,20}(\d+)/,
  /(?:tokens|context limit: \d+ \+ \d+) > (\d+)|must be <= (\d+)/,
];

const STATED_OUTPUT_LIMIT = [
  /at most (\d+) completion tokens|range of max_tokens is \[\d+, (\d+)\]/i,
  /max_(?:completion_)?tokens\W+(?:\d+ >|must be less than or equal to) `?(\d+)/i,
];

function statedNumber(error: Rejection, patterns: RegExp[]): number | undefined {
  const groups = patterns.flatMap((pattern) => error.says(pattern)?.slice(1) ?? []);
  return groups.map(Number).find((number) => number > 0);
}

/** Returns the most tokens that a model writes in one answer, if its refusal names the figure. */
export const statedOutputLimit = (error: Rejection): number | undefined => statedNumber(error, STATED_OUTPUT_LIMIT);

/** Returns the tokens that an answer spent on reasoning, whether in a field, between tags or unseen. */
function reasoningTokensOf({ text, ending, reasoned }: ChatAnswer, outputTokens: number): number {
  const visible = withoutReasoning(text);
  const inline = text.trim().length - visible.length >= SHORTEST_REASONING;
  const unseen = ending === 'cut' && text === '';
  return reasoned || inline || unseen ? Math.max(1, outputTokens - estimateTokens(visible)) : 0;
}

/** Chooses each call's token limit for one model, from what its answers and refusals have shown. */
export class TokenLimits implements ModelLimits {
  contextTokens: number;
  thinks = false;
  #outputTokens = Infinity;
  #reasoningTokens: number;

  constructor(contextTokens: number | undefined, reasoningTokens: number) {
    this.contextTokens = contextTokens ?? Infinity;
    this.#reasoningTokens = reasoningTokens;
  }

  /** Returns the token limit that a request wants: the answer's tokens plus the room for reasoning. */
  wanted({ maxTokens, reasoningEffort = 'none' }: TextRequest): number {
    const room = Math.max(this.#reasoningTokens, reasoningEffort === 'none' ? 0 : REASONING_TOKENS);
    return Math.min(maxTokens + room, this.#outputTokens);
  }

  /** Returns the wanted limit, lowered to what fits in the context beside the prompt. */
  limitFor(request: TextRequest, messages: ChatMessage[]): number {
    const context = this.contextTokens;
    if (context === Infinity) return this.wanted(request);
    const left = context - (request.promptTokens || promptSize(messages));
    // The estimate errs high, so a prompt that seems to fill the context still gets a short answer's worth.
    return Math.min(this.wanted(request), Math.max(left, Math.ceil(context / 8)));
  }

  /** Keeps twice the longest reasoning as room. A long answer without reasoning changes nothing. */
  noteAnswer(answer: ChatAnswer, outputTokens: number): void {
    const spent = reasoningTokensOf(answer, outputTokens);
    if (spent === 0) return;
    this.thinks = true;
    const room = Math.max(this.#reasoningTokens, REASONING_TOKENS, 2 * spent);
    this.#reasoningTokens = Math.min(room, MOST_REASONING_TOKENS);
  }

  /** Remembers the bounds that a refusal states. Returns a lower limit to retry the call with, or null. */
  noteRefusal(error: Rejection, request: TextRequest, messages: ChatMessage[], sent: number): number | null {
    const tooLong = error.code === 'model_context_too_long';
    const context = tooLong ? statedNumber(error, STATED_CONTEXT) : undefined;
    this.contextTokens = Math.min(this.contextTokens, context ?? Infinity);
    this.#outputTokens = Math.min(this.#outputTokens, statedOutputLimit(error) ?? Infinity);
    const limit = this.limitFor(request, messages);
    if (limit < sent) return limit;
    // The server counts more tokens than the estimate did. Below a quarter of the context, the prompt must give way.
    return tooLong && sent > this.contextTokens / 4 ? Math.floor(sent / 2) : null;
  }
}
