import { z } from 'zod';
import type { ChatMessage } from '../adapters.ts';

type JsonSchema = Record<string, unknown>;

const known = new WeakMap<z.ZodType, JsonSchema>();

/** These keywords keep a small model from writing nothing, or from never ending. Some hosted APIs refuse them. */
const BOUNDS = ['minItems', 'maxItems', 'minLength'];

/**
 * Local servers can turn these keywords into a grammar. A `pattern` crashes Ollama 0.24 and makes llama-server drop the
 * grammar, and bounds on numbers and a `maxLength` grow it past their limits. The answer is still checked against all
 * that is left out.
 */
const PORTABLE = new Set([
  ...BOUNDS,
  'type',
  'description',
  'properties',
  'required',
  'additionalProperties',
  'items',
  'anyOf',
  'enum',
]);

/**
 * Converts a schema to the strict form that providers want. A field with a fallback is asked for, but may be missing
 * from the answer.
 */
export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  let json = known.get(schema);
  if (!json) {
    const { $schema: _, ...rest } = z.toJSONSchema(schema, {
      override: ({ jsonSchema }) => {
        for (const keyword of Object.keys(jsonSchema)) if (!PORTABLE.has(keyword)) delete jsonSchema[keyword];
      },
    });
    json = rest;
    known.set(schema, json);
  }
  return json;
}

const unbounded = new WeakMap<JsonSchema, JsonSchema>();

/** Removes the bounds from a schema, for a provider that may refuse them. */
export function withoutBounds(schema: JsonSchema): JsonSchema {
  const isBound = (key: string, value: unknown): boolean => BOUNDS.includes(key) && typeof value === 'number';
  const plain: JsonSchema =
    unbounded.get(schema) ??
    JSON.parse(JSON.stringify(schema, (key, value) => (isBound(key, value) ? undefined : value)));
  unbounded.set(schema, plain);
  return plain;
}

/** Appends the schema to a prompt's system message, and adds a system message if there is none. */
export function withSchema(messages: ChatMessage[], schema: JsonSchema): ChatMessage[] {
  const note = `Answer with one JSON object and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schema)}`;
  const [first, ...rest] = messages;
  if (first?.role !== 'system') return [{ role: 'system', content: note }, ...messages];
  return [{ role: 'system', content: `${first.content}\n\n${note}` }, ...rest];
}
