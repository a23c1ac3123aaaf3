// Checks a condition on the state against the state's schemas, so that a mistyped name or value is an error and not a
// wait without end.
import { type Beat, type FieldError, type Metadata, type StoryCondition, valuesNamedBy } from '@kith/contracts';
import { beatFault } from './check.ts';
import { comparisonsIn } from './conditions.ts';

const own = (object: unknown, name: string): unknown =>
  Object.hasOwn(Object(object), name) ? Reflect.get(object as object, name) : undefined;

/** Tells whether a schema allows any of these types. One that names no type allows all. */
function allows({ type }: Metadata, ...types: string[]): boolean {
  return (
    type === undefined || [type].flat().some((each) => types.includes(each === 'integer' ? 'number' : String(each)))
  );
}

/** Gives the schema at a path, an empty one if the schema does not say, or null if it rules the path out. */
function schemaAt(schema: Metadata, [name, ...rest]: string[]): Metadata | null {
  if (name === undefined) return schema;
  if (schema.type === 'array') return /^(\d+|length)$/.test(name) ? {} : null;
  const inner = own(schema.properties, name);
  if (inner !== undefined) return schemaAt(Object(inner), rest);
  const isClosed = schema.additionalProperties === false && !schema.patternProperties;
  return isClosed || !allows(schema, 'object', 'array') ? null : {};
}

function mayBe(schema: Metadata, value: unknown): boolean {
  if (value === null) return true;
  return allows(schema, typeof value) && (!Array.isArray(schema.enum) || schema.enum.includes(value));
}

function faultUnder(root: Metadata, comparison: StoryCondition, path: string): string | null {
  const schema = schemaAt({ ...root, additionalProperties: false }, path.split('.'));
  if (!schema) return `The state has no ${JSON.stringify(path)}`;
  const { above, atLeast, below, atMost, has } = comparison;
  const stray = valuesNamedBy(comparison).find((value) => !mayBe(schema, value));
  if (stray !== undefined) return `The state's ${JSON.stringify(path)} can never be ${JSON.stringify(stray)}`;
  if ((above ?? atLeast ?? below ?? atMost) !== undefined && !allows(schema, 'number'))
    return `The state's ${JSON.stringify(path)} is not a number`;
  const mayHave = has === undefined || (allows(schema, 'array', 'string') && mayBe(Object(schema.items), has));
  return mayHave ? null : `The state's ${JSON.stringify(path)} can never have ${JSON.stringify(has)}`;
}

/** Lists a beat's comparisons that no schema of the chat's state allows. */
export function faultsInStatePaths(beat: Beat, at: number, schemas: Metadata[]): FieldError[] {
  return (['until', 'when'] as const).flatMap((field) =>
    comparisonsIn(beat[field]).flatMap((comparison) => {
      const { state: path } = comparison;
      if (path === undefined) return [];
      const owners = schemas.filter((schema) => own(schema.properties, path.split('.')[0] ?? '') !== undefined);
      const faults = owners.map((schema) => faultUnder(schema, comparison, path));
      if (faults.includes(null)) return [];
      return beatFault(beat, at, field, faults[0] ?? `The state has no ${JSON.stringify(path)}`);
    }),
  );
}
