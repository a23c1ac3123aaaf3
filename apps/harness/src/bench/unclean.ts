/**
 * What a bubble must never hold. It shares no code with the cleaning that it checks, and is stricter: it would also
 * refuse a bubble that rightly talks about code.
 */
export function faultIn(bubble: string, names: string[]): string | undefined {
  const faults = {
    'nothing to read': /^[\s"'[\]{},:]*$/,
    JSON: /\{\s*["']|["']\s*\}|\[\s*"|"\s*\]|"\w+"\s*:\s*(?:["[{\d]|true|false|null)/,
    markup: /<[|/]?[A-Za-z][^<>]*>|\*[^\s*][^*\n]*\*|^#+ |```/m,
    'a role label': new RegExp(`^\\s*(?:user|assistant|system|kith|operator|${names.join('|')})\\s*: `, 'im'),
  };
  return Object.entries(faults).find(([, pattern]) => pattern.test(bubble))?.[0];
}
