/**
 * Estimates a text's tokens cautiously for any tokenizer: 3.5 ASCII characters to a token, and a token for each other
 * character.
 */
export function estimateTokens(text: string): number {
  const other = text.replace(/[\t-~]+/g, '').length;
  return Math.ceil((text.length - other) / 3.5 + other);
}
