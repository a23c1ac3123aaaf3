const USER = 'the user';

/** This marker stands for the character's name until the text has been cut. No stored text contains a NUL. */
const NAME = '\0';

/** Fills in every macro but the name, which it only marks. None of these macros makes a text much longer. */
function marked(text: string): string {
  return text
    .replaceAll(NAME, '')
    .replace(/\{\{original\}\}|\{\{(?:\/\/|comment:|hidden_key:)[^{}]*(?:\}\})?/gi, '')
    .replace(/\{\{\s*(?:char|agentName|agent)\s*\}\}|<(?:bot|char)>/gi, NAME)
    .replace(/\{\{\s*(?:user\d*|name\d+)\s*\}\}|<user>/gi, USER)
    .replace(
      /\{\{(?:random|pick)::?([^{}]*)\}\}/gi,
      (_, choices: string) => choices.split(choices.includes('::') ? '::' : ',', 1)[0] ?? '',
    )
    .replace(/^<START>$/gim, '')
    .trim();
}

/**
 * Returns the text with its macros filled in. A long name could make it a hundred times as long, so filling stops soon
 * after `max` code units: a result longer than `max` is only the start of the whole.
 */
export function fillMacros(text: string, name: string, max: number): string {
  const mostParts = Math.ceil(max / name.length) + 2;
  return marked(text)
    .slice(0, max + 1)
    .split(NAME, mostParts)
    .join(name);
}
