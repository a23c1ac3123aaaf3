import type { CallOutcome, Metadata, StoryCondition } from '@kith/contracts';

/** All that a condition can see. `callOf` gives how an action beat's call ended, if it has. */
export interface StoryFacts {
  state: Metadata;
  callOf(beatId: string): { callStatus?: CallOutcome | undefined; result?: string | null | undefined } | undefined;
}

/** Lists the comparisons in a condition, however they are joined. */
export function comparisonsIn(condition: StoryCondition | undefined): StoryCondition[] {
  if (!condition) return [];
  const parts = condition.all ?? condition.any ?? (condition.not && [condition.not]);
  return parts ? parts.flatMap(comparisonsIn) : [condition];
}

/** Follows own properties only, so a path such as `constructor` finds nothing. */
function valueAt(root: unknown, path: string[]): unknown {
  let value = root;
  for (const name of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, name)) return undefined;
    value = Reflect.get(value, name);
  }
  return value;
}

/** A result that is not JSON is compared as the text that it is. */
function parsed(result: string | null | undefined): unknown {
  try {
    return JSON.parse(result ?? 'null');
  } catch {
    return result;
  }
}

function subjectOf({ state, status, result = '' }: StoryCondition, facts: StoryFacts): unknown {
  if (state !== undefined) return valueAt(facts.state, state.split('.'));
  if (status !== undefined) return facts.callOf(status)?.callStatus;
  const [beatId = '', ...path] = result.split('.');
  return valueAt(parsed(facts.callOf(beatId)?.result), path);
}

function contains(value: unknown, item: unknown): boolean {
  if (Array.isArray(value)) return value.includes(item);
  return typeof value === 'string' && typeof item === 'string' && value.includes(item);
}

/** Tells whether a condition holds. A missing value counts as null, and no value is converted to another type. */
export function conditionHolds(condition: StoryCondition, facts: StoryFacts): boolean {
  const { all, any, not, is, isNot, oneOf, above, atLeast, below, atMost, has, exists } = condition;
  if (all) return all.every((part) => conditionHolds(part, facts));
  if (any) return any.some((part) => conditionHolds(part, facts));
  if (not) return !conditionHolds(not, facts);
  const value = subjectOf(condition, facts) ?? null;
  const number = typeof value === 'number' ? value : Number.NaN;
  return (
    (is === undefined || value === is) &&
    (isNot === undefined || value !== isNot) &&
    (oneOf === undefined || contains(oneOf, value)) &&
    (above === undefined || number > above) &&
    (atLeast === undefined || number >= atLeast) &&
    (below === undefined || number < below) &&
    (atMost === undefined || number <= atMost) &&
    (has === undefined || contains(value, has)) &&
    (exists === undefined || exists === (value !== null))
  );
}
