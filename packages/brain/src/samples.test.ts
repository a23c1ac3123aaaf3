import { PURPOSES } from '@kith/contracts';
import { expect, test } from 'vitest';
import * as brain from './index.ts';

const isTask = (value: unknown): boolean => value instanceof Object && 'schema' in value && 'prompt' in value;

test('every exported task has a sample', () => {
  const tasks = Object.entries(brain).filter(([, value]) => isTask(value));
  expect(tasks.map(([name]) => name)).toContain('replyTask');
  const unsampled = tasks.filter(([, value]) => !brain.SAMPLES.some(({ task }) => task === value));
  expect(unsampled.map(([name]) => name)).toEqual([]);
});

test('every purpose that writes text has a sample, which covers the tasks that a function makes', () => {
  const unsampled = PURPOSES.filter((purpose) => !brain.SAMPLES.some(({ task }) => task.purpose === purpose));
  expect(unsampled).toEqual(['embedding', 'rerank', 'image', 'vision', 'transcription', 'speech']);
});

test.each(brain.SAMPLES)('the sample of $task.name makes a prompt that ends with the user', ({ task, input }) => {
  expect(task.prompt(input).at(-1)?.role).toBe('user');
});
