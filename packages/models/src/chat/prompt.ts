import type { ChatMessage } from '../adapters.ts';
import { estimateTokens } from '../text.ts';

/** Returns a cautious guess at a prompt's tokens, with four for the markup around each message. */
export function promptSize(messages: ChatMessage[]): number {
  return messages.reduce((sum, { content }) => sum + estimateTokens(content) + 4, 0);
}

/**
 * Returns the indexes of the messages after which a provider should cache: the system message, and the last of the
 * assistant. What follows that one changes with each turn, so caching it would be paid for and never read.
 */
export function breakpointsIn(messages: ChatMessage[]): number[] {
  return ['system', 'assistant']
    .map((wanted) => messages.findLastIndex(({ role }) => role === wanted))
    .filter((index) => index >= 0);
}

/**
 * Rewrites a prompt for a chat template that knows no system role: the rules open the first user turn, and roles
 * alternate.
 */
export function withoutSystemRole(messages: ChatMessage[]): ChatMessage[] {
  const turns: ChatMessage[] = [];
  for (const message of messages) {
    const role = message.role === 'system' ? 'user' : message.role;
    const last = turns.at(-1);
    if (last?.role === role) last.content += `\n\n${message.content}`;
    else turns.push({ role, content: message.content });
  }
  return turns;
}
