import { EVENT_TYPES } from '@kith/contracts';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { openApiDocument } from './openapi.ts';

const text = JSON.stringify(openApiDocument());
const { schemas } = JSON.parse(text).components;

test('every pattern means the same in other languages', () => {
  const patterns = new Set<string>();
  JSON.parse(text, (key, value) => (key === 'pattern' && typeof value === 'string' ? patterns.add(value) : value));
  expect(patterns.size).toBeGreaterThan(0);
  for (const pattern of patterns) {
    expect(pattern, 'A flag of the regular expression has become part of its pattern').not.toMatch(/\/[a-z]+$/);
    // Python has no Unicode properties, Go has no lookaround or back references, and each writes code points its own way.
    expect(pattern).not.toMatch(/\\[pPuk1-9]|\(\?[=!<]/);
  }
  const modelName = new RegExp(schemas.Persona.properties.models.properties.conversation.anyOf[0].pattern);
  expect(['openai/gpt-5', 'ollama/모델:3b', 'a\nb'].map((name) => modelName.test(name))).toEqual([true, true, false]);
});

test('every default fits its own schema', () => {
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  const withDefaults = [];
  JSON.parse(text, (_, value) => {
    if (value?.type && value.default !== undefined) withDefaults.push(value);
    return value;
  });
  expect(withDefaults.length).toBeGreaterThan(0);
  const components = { schemas };
  expect(withDefaults.filter((schema) => !ajv.validate({ ...schema, components }, schema.default))).toEqual([]);
});

test('a component that may be null admits null', () => {
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  for (const schema of [schemas.Outlook.properties.next, schemas.Conversation.properties.lastMessage])
    expect([null, {}].map((value) => ajv.validate({ ...schema, components: { schemas } }, value))).toEqual([
      true,
      false,
    ]);
});

test("an event's type selects its schema", () => {
  const { oneOf, discriminator } = schemas.Event;
  expect(discriminator.propertyName).toBe('type');
  expect(Object.keys(discriminator.mapping)).toEqual(EVENT_TYPES);
  expect(oneOf.map(({ $ref }) => $ref)).toEqual(Object.values(discriminator.mapping));
  for (const type of EVENT_TYPES)
    expect(schemas[discriminator.mapping[type].split('/').at(-1)].properties.type.enum).toEqual([type]);
});

test('versions and dry runs are described on the routes that have them', () => {
  const operations = Object.values(JSON.parse(text).paths).flatMap(Object.values);
  const named = (has) =>
    operations
      .filter(has)
      .map(({ operationId }) => operationId)
      .sort();
  expect(named(({ parameters }) => parameters?.some(({ name }) => name === 'If-Match'))).toEqual([
    'changePersona',
    'importPersona',
    'restorePersonaVersion',
  ]);
  expect(named(({ responses }) => Object.values(responses).some(({ headers }) => headers?.ETag))).toEqual([
    'changePersona',
    'createPersona',
    'getPersona',
    'importPersona',
    'preparePersona',
    'putPersonaImage',
    'restorePersonaVersion',
  ]);
  expect(named(({ responses }) => responses[200] && responses[204])).toEqual([
    'forgetConversationMemory',
    'forgetPersonaMemory',
    'forgetRoomMemory',
  ]);
});
