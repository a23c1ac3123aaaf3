// These schemas parse values as a model writes them when its server does not enforce the schema. The schema that it is
// sent stays strict.
import { z } from 'zod';

/** A flag is true for `true`, "True" or "yes". Any other value, or a missing one, is false. */
export const flag = z
  .preprocess((value) => (typeof value === 'string' ? /^\s*(?:true|yes)\b/i.test(value) : value), z.boolean())
  .catch(false);

/** An amount is a number, or a text such as "30" or "30 minutes". */
export const amount = z.preprocess(
  (value) => (typeof value === 'string' ? Number.parseFloat(value) : value),
  z.number(),
);

/** Parses an enum in loose spelling, such as "Do not disturb." for `do_not_disturb`. */
export function oneOf<Names extends z.ZodEnum>(names: Names): z.ZodType<z.output<Names>> {
  const spelled = (value: string): string | undefined =>
    value
      .slice(0, 100)
      .toLowerCase()
      .match(/[a-z]+/g)
      ?.join('_');
  return z.preprocess((value) => (typeof value === 'string' ? spelled(value) : value), names);
}

/**
 * Parses a date, even with slashes, and a time after it. A date that does not start with its year could be read two
 * ways, and is null.
 */
export const dateOrNull = z
  .preprocess(
    (value) => (typeof value === 'string' ? value.trim().slice(0, 10).replaceAll('/', '-') : value),
    z.iso.date().nullable(),
  )
  .catch(null);
