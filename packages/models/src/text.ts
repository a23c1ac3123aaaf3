const TAG = '(?:think|thinking|thought|reasoning|reflection)';
const CLOSED = new RegExp(`(?:<${TAG}>|\\[THINK\\])[\\s\\S]*?(?:</${TAG}>|\\[/THINK\\]|$)`, 'gi');
const UNOPENED = new RegExp(`^[\\s\\S]*(?:</${TAG}>|\\[/THINK\\])`, 'i');

/** Drops inline reasoning. Some chat templates open the tag themselves, so only its end is in the answer. */
export function withoutReasoning(text: string): string {
  return text.replace(CLOSED, '').replace(UNOPENED, '').trim();
}

/** A cautious guess for any tokenizer: 3.5 ASCII characters to a token, and a token for each other character. */
export function estimateTokens(text: string): number {
  const other = text.replace(/[\t-~]+/g, '').length;
  return Math.ceil((text.length - other) / 3.5 + other);
}
