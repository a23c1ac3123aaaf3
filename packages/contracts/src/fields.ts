import { z } from 'zod';
import { cleanJson, cleanText } from './encoding.ts';
import { LIMITS } from './limits.ts';

const fits = (value: string, max: number): boolean =>
  value.length <= max || (value.length <= 2 * max && [...value].length <= max);
const tooLong = (max: number): string => `Too long: the limit is ${max} characters`;

/** Free text, cleaned for storage. */
export function text(max: number): z.ZodString {
  return z
    .string()
    .refine((value) => fits(value, max), tooLong(max))
    .overwrite(cleanText)
    .meta({ maxLength: max });
}

export function filledText(max: number): z.ZodString {
  return text(max).refine((value) => value.trim() !== '', 'Must not be empty');
}

/** A caller's id. It is never cleaned, since two different ids must not become one. */
export const Id = z
  .string()
  .min(1, 'Must not be empty')
  .refine((value) => fits(value, LIMITS.id), tooLong(LIMITS.id))
  .refine((value) => value === cleanText(value), 'Must not hold NUL or a lone surrogate')
  .meta({ maxLength: LIMITS.id });

/** A caller's id that will stand in a URL's path. */
export const PathId = Id.refine((id) => id !== '.' && id !== '..', 'Cannot be part of a URL');

export const HttpUrl = text(LIMITS.url).refine(
  (url) => URL.canParse(url) && /^https?:$/.test(new URL(url).protocol),
  'Must be an http or https URL',
);

export const Timestamp = z.iso.datetime();

/** An instant as a caller writes it, parsed to milliseconds. */
export const InstantInput = z.iso
  .datetime({ offset: true, error: 'Must be ISO 8601 with an offset, such as 2027-01-31T09:00:00Z' })
  .transform((value) => Date.parse(value))
  .refine((at) => at >= 0 && at < Date.UTC(9000, 0), 'Must be between the years 1970 and 8999');

export const DateInput = z.iso
  .date('Must be a date, such as 2027-01-31')
  .refine((date) => date >= '1971' && date < '8999', 'Must be between the years 1971 and 8998');

export function nestsDeeper(value: unknown, levels: number): boolean {
  if (value === null || typeof value !== 'object') return false;
  return levels === 0 || Object.values(value).some((item) => nestsDeeper(item, levels - 1));
}

function hasRoundedNumber(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return value !== null && typeof value === 'object' && Object.values(value).some(hasRoundedNumber);
}

export const Metadata = z.record(z.string(), z.unknown());
export type Metadata = z.infer<typeof Metadata>;

/** An object of a caller's own shape, within the limits of metadata. */
export const BoundedObject = Metadata.refine((value) => !nestsDeeper(value, LIMITS.metadataDepth), {
  error: `Too deep: the limit is ${LIMITS.metadataDepth} levels`,
  abort: true,
}).refine((value) => new TextEncoder().encode(JSON.stringify(value)).length <= LIMITS.metadataBytes, {
  error: `Too large: the limit is 8 KB (${LIMITS.metadataBytes} bytes) of JSON`,
  abort: true,
});

export const MetadataInput = BoundedObject.refine(
  (value) => !hasRoundedNumber(value),
  'Holds a whole number too large for JSON to keep exact. Send it as a string',
)
  .transform(cleanJson)
  .describe('Your own data. It never reaches a model.');

/** Whether `check` accepts a time zone or language tag. A name longer than an id is refused before Intl parses it. */
function accepted(name: string, check: () => unknown): boolean {
  if (name.length > LIMITS.id) return false;
  try {
    check();
    return true;
  } catch {
    return false;
  }
}

export const TimeZone = z
  .string()
  .refine(
    (timeZone) => /^[A-Za-z]/.test(timeZone) && accepted(timeZone, () => new Intl.DateTimeFormat('en', { timeZone })),
    'Must be an IANA time zone, such as Europe/Lisbon',
  );

export const Locale = z
  .string()
  .refine(
    (tag) => accepted(tag, () => new Intl.DateTimeFormat(tag)),
    'Must be a BCP 47 language tag, such as en or pt-BR',
  );

export const Country = z
  .string()
  .regex(/^[A-Za-z]{2}$/, 'Must be a two-letter ISO 3166 country code, such as PT')
  .overwrite((code) => code.toUpperCase().replace('UK', 'GB'));

export const pageQuery = {
  limit: z.coerce.number().int().min(1).max(LIMITS.page).default(100),
  // A cursor may hold an id, in Base64.
  cursor: z
    .string()
    .min(1, 'Must not be empty')
    .max(LIMITS.cursor)
    .optional()
    .describe('The `nextCursor` of the page before.'),
};

export interface Page<T> {
  data: T[];
  nextCursor: string | null;
}

export function pageOf<T extends z.ZodType>(item: T): z.ZodType<Page<z.output<T>>> {
  return z.object({ data: z.array(item), nextCursor: z.string().nullable() });
}
