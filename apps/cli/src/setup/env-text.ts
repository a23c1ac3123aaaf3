import { parseEnv } from 'node:util';

const assigns = (line: string, name: string): boolean =>
  new RegExp(String.raw`^\s*(export\s+)?${name}\s*($|[^\w\s.-])`).test(line);

const valueIn = (line: string, name: string): string | undefined => parseEnv(line.trim().replace(/\s*=\s*/, '='))[name];

function assignment(name: string, value: string): string {
  if (/^[\w.,/:@+=-]+$/.test(value)) return `${name}=${value}`;
  return value.includes("'") ? `${name}="${value}"` : `${name}='${value}'`;
}

/**
 * Sets one variable in the lines of a `.env`, or unsets it if `value` is null. An old value stays as a comment, since
 * it may be the only copy of a key.
 */
function withVariable(lines: string[], name: string, value: string | null): string[] {
  const last = lines.findLastIndex((line) => assigns(line, name));
  if (value !== null && valueIn(lines[last] ?? '', name) === value) return lines;
  const kept = lines.map((line) => (assigns(line, name) ? `# ${line}` : line));
  return value === null ? kept : kept.toSpliced(last < 0 ? kept.length : last + 1, 0, assignment(name, value));
}

/** Edits the text of a `.env`, whose lines end in LF. Every other line stays as it is. */
export function editEnv(text: string, variables: Record<string, string | null>): string {
  let lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  for (const [name, value] of Object.entries(variables)) lines = withVariable(lines, name, value);
  return lines.map((line) => `${line}\n`).join('');
}
