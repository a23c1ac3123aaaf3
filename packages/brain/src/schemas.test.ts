import { Activity } from '@kith/contracts';
import { jsonSchemaOf } from '@kith/models';
import { expect, test } from 'vitest';
import { planDayTask } from './plan.ts';
import { SAMPLES } from './samples.ts';

const nodesOf = (node) => [
  node,
  ...[...Object.values(node.properties ?? {}), ...(node.anyOf ?? []), ...[node.items ?? []].flat()].flatMap(nodesOf),
];

test.each(SAMPLES)('the schema $task.name has nothing that breaks a grammar, and every list ends', ({ task }) => {
  const nodes = nodesOf(jsonSchemaOf(task.schema));
  expect(nodes.flatMap(Object.keys).join()).not.toMatch(/pattern|format|\$ref|maxLength|m..imum|default/);
  expect(nodes.filter(({ type, maxItems }) => type === 'array' && !maxItems)).toEqual([]);
});

test.each(SAMPLES)('the prompt of $task.name names each field, for a model that never sees the schema', (sample) => {
  const prompt = sample.task.prompt(sample.input)[0].content;
  const fields = nodesOf(jsonSchemaOf(sample.task.schema)).flatMap(({ properties = {} }) => Object.keys(properties));
  expect(fields.filter((field) => !prompt.includes(`"${field}"`))).toEqual([]);
  expect(prompt).toContain('JSON');
});

test("a block's activity is an enum", () => {
  expect(jsonSchemaOf(planDayTask.schema).properties.blocks.items.properties.activity.enum).toEqual(Activity.options);
});
