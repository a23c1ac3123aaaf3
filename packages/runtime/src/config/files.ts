import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { decodeText } from '@kith/contracts';
import { readYaml, type YamlOptions } from '@kith/contracts/yaml';

export type Environment = Record<string, string | undefined>;

/** Reads a text file, or returns null if it does not exist. Any other fault is added to `problems`. */
export function readText(path: string, problems: string[]): string | null {
  try {
    const text = decodeText(readFileSync(path));
    if (text === null) problems.push(`${path}: Is not UTF-8 or UTF-16. Save it as UTF-8.`);
    return text ?? '';
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return null;
    problems.push(`${path}: Cannot be read (${code}).`);
    return '';
  }
}

export function readDotEnv(path: string, problems: string[]): Environment {
  // Node 20's parser glues a line of white space or an indented comment to the name that follows.
  const lines = (readText(path, problems) ?? '').split(/\r\n?|\n/).map((line) => line.trim());
  const stray = lines.findIndex((line) => /^(?:KITH_\w+|DATABASE_URL|REDIS_URL)\s*(?:$|[^\w\s=])/.test(line));
  if (stray >= 0) problems.push(`${path}: Line ${stray + 1} must have the form NAME=value.`);
  const assignments = lines
    .filter((line) => /^(?:export\s+)?[\w.-]+\s*=/.test(line))
    .map((line) => line.replace(/\s*=\s*/, '='));
  return Object.assign({}, ...assignments.map((line) => parseEnv(line)));
}

/** Numbers stay text until a setting asks for one: a phone number or a key must keep its leading zero. */
export const AS_WRITTEN: YamlOptions = {
  merge: true,
  schema: 'failsafe',
  customTags: ['null', 'bool'],
};

/** An empty setting counts as left out, but for these of a bot. `groups: #general` is empty, and would mean all groups. */
const KEPT_IF_EMPTY = ['groups', 'approvals'];

/** Fills in `${VAR}` and `${VAR:-default}` after parsing, so that no value can change the file's structure. */
function filled(value: unknown, env: Environment, onMissing: (name: string) => void): unknown {
  if (typeof value === 'string') {
    return value.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback: string | undefined) => {
      const found = env[name] || (fallback ?? env[name]);
      if (found === undefined) onMissing(name);
      return found ?? '';
    });
  }
  if (Array.isArray(value)) return value.map((item) => filled(item, env, onMissing));
  if (value === null || typeof value !== 'object') return value;
  const entries = Object.entries(value).map(([key, item]) => [key, filled(item, env, onMissing)]);
  return Object.fromEntries(
    entries.filter(([key, item]) => (item !== null && item !== '') || KEPT_IF_EMPTY.includes(String(key))),
  );
}

/**
 * Reads the config file, or returns null if it does not exist. The `ignored` keys are dropped unread, so that their
 * variables need not be set.
 */
export function readConfigFile(
  path: string,
  env: Environment,
  problems: string[],
  { ignored = [] }: { ignored?: string[] } = {},
): Record<string, unknown> | null {
  const text = readText(path, problems);
  if (text === null) return null;
  try {
    const written = (readYaml(text, AS_WRITTEN) ?? {}) as Record<string, unknown>;
    for (const key of ignored) delete written[key];
    const value = filled(written, env, (name) => problems.push(`${path}: Uses \${${name}}, which is not set.`));
    if (value && typeof value === 'object' && !Array.isArray(value)) return value as Record<string, unknown>;
    problems.push(`${path}: Must hold settings, one "name: value" a line.`);
  } catch (error) {
    const cause = error instanceof RangeError ? 'an alias holds itself' : (error as Error).message;
    problems.push(`${path}: Is not valid YAML: ${cause}.`);
  }
  return {};
}
