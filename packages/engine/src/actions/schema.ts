import { type Metadata, MetadataInput, parseFields } from '@kith/contracts';
import type { ErrorObject, Options, ValidateFunction } from 'ajv';

const MOST_KEPT = 500;
const compiled = new Map<string, Promise<ValidateFunction>>();

/** Many patterns in the wild, such as `[\w-.]`, are errors under the `u` flag. */
function patternOf(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

const OPTIONS: Options = {
  strict: false,
  allErrors: true,
  logger: false,
  ownProperties: true,
  multipleOfPrecision: 6,
  code: { regExp: Object.assign(patternOf, { code: 'patternOf' }) },
};

/** Each schema gets a validator of its own, so that no `$id` of one persona's can stand for another's. Nothing is fetched. */
async function compile({ $schema, ...schema }: Metadata): Promise<ValidateFunction> {
  const [{ Ajv }, { Ajv2019 }, { Ajv2020 }, formats] = await Promise.all([
    import('ajv'),
    import('ajv/dist/2019.js'),
    import('ajv/dist/2020.js'),
    import('ajv-formats'),
  ]);
  const by = (Dialect: typeof Ajv | typeof Ajv2019): ValidateFunction =>
    formats.default.default(new Dialect(OPTIONS)).compile({ ...schema, $async: false });
  if (/draft-0\d/.test(String($schema))) return by(Ajv);
  if (/2019-09/.test(String($schema))) return by(Ajv2019);
  try {
    return by(Ajv2020);
  } catch {
    // A schema that names no dialect may have the tuples of an older one.
    return by(Ajv2019);
  }
}

function validatorOf(schema: Metadata): Promise<ValidateFunction> {
  const key = JSON.stringify(schema);
  if (compiled.size >= MOST_KEPT) compiled.clear();
  const validator = compiled.get(key) ?? compile(schema);
  compiled.set(key, validator);
  return validator;
}

/** Why this cannot be an action's schema, if it cannot. */
export async function faultInSchema(schema: Metadata): Promise<string | null> {
  if (schema.type !== 'object' && typeof schema.$ref !== 'string') return 'Must be a JSON Schema with "type": "object"';
  return validatorOf(schema).then(
    () => null,
    ({ message }: Error) => {
      const faults = new Set(
        message
          .replace(/^schema is invalid: /, '')
          .replaceAll('data/', '')
          .split(', '),
      );
      return `Is not JSON Schema of draft 7, 2019-09 or 2020-12: ${[...faults].join(', ')}`;
    },
  );
}

function explained({ instancePath, message, params }: ErrorObject): string {
  const named = params.additionalProperty ?? params.allowedValues;
  return `${instancePath.slice(1) || 'They'} ${message}${named ? `: ${JSON.stringify(named)}` : ''}`;
}

export async function faultInArguments(schema: Metadata, given: Metadata): Promise<string | null> {
  const validate = await validatorOf(schema);
  if (validate(given)) return null;
  return `The arguments do not fit. ${validate.errors?.slice(0, 5).map(explained).join('; ')}.`;
}

/** A model writes arguments as a string. They are held to the limits of metadata. */
export function readArguments(written: string): { given: Metadata; fault: string | null } {
  let value: unknown;
  try {
    value = JSON.parse(written.trim() || '{}');
  } catch {
    return { given: {}, fault: 'The arguments are not valid JSON.' };
  }
  const parsed = parseFields(MetadataInput, value);
  return parsed.errors
    ? { given: {}, fault: `The arguments are refused. ${parsed.errors[0]?.message}.` }
    : { given: parsed.value, fault: null };
}
