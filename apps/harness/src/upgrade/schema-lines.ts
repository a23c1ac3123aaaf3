/** The part of JSON Schema that says which values exist. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  propertyNames?: Schema;
  items?: Schema;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
}

/** A caller sends an input, and may rely on what it can leave out. It reads an output, and may rely on what is always there. */
export type Direction = 'input' | 'output';

function resolve(schema: Schema, document: object): Schema {
  if (!schema.$ref) return schema;
  const target = schema.$ref
    .split('/')
    .slice(1)
    .reduce<object>((parent, key) => Reflect.get(parent, key), document);
  return resolve(target, document);
}

/**
 * One line for each type, value and field that a schema has. References are followed, so their names do not matter. A schema
 * that occurs within itself, as a story's condition does, is listed only at its outermost place.
 */
export function schemaLines(
  path: string,
  given: Schema,
  direction: Direction,
  document: object = given,
  outer: Schema[] = [],
): string[] {
  const schema = resolve(given, document);
  if (outer.includes(schema)) return [];
  const below = (suffix: string, child: Schema | boolean | undefined): string[] =>
    typeof child === 'object' ? schemaLines(path + suffix, child, direction, document, [...outer, schema]) : [];
  const tagOf = (branch: Schema): string => {
    const tags = resolve(branch, document).properties?.type?.enum;
    return tags?.length === 1 ? `<${tags[0]}>` : '';
  };
  const values = schema.enum ?? ('const' in schema ? [schema.const] : []);
  // An output that is never null any more breaks no reader.
  const types = [schema.type ?? []].flat().filter((type) => direction === 'input' || type !== 'null');
  return [
    ...types.map((type) => `${path}: ${type}`),
    ...values.map((value) => `${path} = ${JSON.stringify(value)}`),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
      const required = schema.required?.includes(name) ?? false;
      const promise = direction === 'input' ? !required && 'may be left out' : required && 'is always there';
      return [`${path}.${name}`, ...(promise ? [`${path}.${name} ${promise}`] : []), ...below(`.${name}`, field)];
    }),
    ...below('[]', schema.items),
    ...below('.*', schema.additionalProperties),
    ...below('.(key)', schema.propertyNames),
    ...(schema.allOf ?? []).flatMap((part) => below('', part)),
    ...[...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].flatMap((branch) => below(tagOf(branch), branch)),
  ];
}
