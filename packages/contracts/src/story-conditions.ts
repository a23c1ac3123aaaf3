// A story's conditions are data: comparisons of one value each, joined by all, any and not.
import { z } from 'zod';
import { CallOutcome } from './actions.ts';
import { text } from './fields.ts';
import { LIMITS } from './limits.ts';

const Scalar = z.union(
  [text(LIMITS.label), z.number(), z.boolean(), z.null()],
  'Must be a text, a number, true, false or null',
);

const Path = text(LIMITS.id).regex(/^[^.]+(\.[^.]+)*$/, 'Must be names with dots between them, such as bag.gold');

const subjects = {
  state: Path.describe("A path in the chat's state, such as `bag.gold`."),
  status: Path.describe("An earlier action beat's id. Its value is how the call ended."),
  result: Path.describe("An earlier action beat's id, and then any path in its JSON result, such as `roll.total`."),
};

const operators = {
  is: Scalar,
  isNot: Scalar,
  oneOf: z.array(Scalar).min(1).max(LIMITS.storyChoices),
  above: z.number(),
  atLeast: z.number(),
  below: z.number(),
  atMost: z.number(),
  has: Scalar.describe('The value is a list with this item, or a text that contains this one.'),
  exists: z.boolean().describe('The value is there, and is not null.'),
};

const Comparison = z.object({ ...subjects, ...operators }).partial();

export interface StoryCondition extends z.output<typeof Comparison> {
  all?: StoryCondition[] | undefined;
  any?: StoryCondition[] | undefined;
  not?: StoryCondition | undefined;
}

export type StoryOperator = keyof typeof operators;
export const STORY_OPERATORS = Object.keys(operators) as StoryOperator[];

const KINDS = ['state', 'status', 'result', 'all', 'any', 'not'] as const;

/** Lists the values that a comparison expects its subject to equal, or to differ from. */
export const valuesNamedBy = ({ is, isNot, oneOf = [] }: StoryCondition): unknown[] =>
  [is, isNot, ...oneOf].filter((value) => value !== undefined);

function faultIn(condition: StoryCondition): string | null {
  const [kind, ...others] = KINDS.filter((each) => condition[each] !== undefined);
  const used = STORY_OPERATORS.filter((each) => condition[each] !== undefined);
  if (!kind || others.length > 0) return `Must have exactly one of ${KINDS.join(', ')}`;
  if (!(kind in subjects)) return used.length > 0 ? `Put ${used[0]} inside ${kind}, beside what it compares` : null;
  if (used.length === 0) return `Needs an operator: ${STORY_OPERATORS.join(', ')}`;
  if (kind !== 'status') return null;
  const fits =
    used.every((each) => ['is', 'isNot', 'oneOf'].includes(each)) &&
    valuesNamedBy(condition).every((value) => CallOutcome.safeParse(value).success);
  return fits ? null : `A status is compared by is, isNot or oneOf with ${CallOutcome.options.join(', ')}`;
}

export const StoryCondition: z.ZodType<StoryCondition, StoryCondition> = z
  .strictObject({
    ...Comparison.shape,
    get all() {
      return z.array(StoryCondition).min(1).optional();
    },
    get any() {
      return z.array(StoryCondition).min(1).optional();
    },
    get not() {
      return StoryCondition.optional();
    },
  })
  .superRefine((condition, context) => {
    const message = faultIn(condition);
    if (message) context.addIssue({ code: 'custom', message });
  })
  .meta({ id: 'StoryCondition' });
