import { DayOrInstant, Id, InstantInput, LIMITS, NewMemory, NewOverride, PersonaChange, text } from '@kith/contracts';
import type { PastLine } from '@kith/engine';
import { z } from 'zod';
import type { LatestHistory } from './types.ts';

const written = (value: unknown): unknown =>
  value instanceof Date ? (Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString()) : value;

const Time = z.preprocess(written, InstantInput);
const DayOrTime = z.preprocess(written, DayOrInstant);

const isFunction = (value: unknown): boolean => typeof value === 'function';
const hook = <F>(): z.ZodOptional<z.ZodType<F>> => z.custom<F>(isFunction, 'Must be a function').optional();

/** A history entry may have extra fields of the caller's. An entry with no text, such as a picture, is left out. */
const History = z
  .array(z.object({ sender: z.enum(['user', 'persona']), time: Time, content: text(LIMITS.text) }))
  .transform((entries): PastLine[] =>
    entries.flatMap(({ sender, time, content }) => (content.trim() ? { author: sender, at: time, text: content } : [])),
  );

export const Latest = z.object({ getLatestMessageHistory: History });

export const Exchange = z.strictObject({
  datetime: Time,
  messageHistory: History,
  userId: Id.default('user'),
  getLatestMessageHistory: hook<LatestHistory>(),
});

export const Question = Exchange.refine(({ messageHistory }) => messageHistory.at(-1)?.author === 'user', {
  path: ['messageHistory'],
  error: 'Must end with a message from the user. For the persona to write first, use startConversation',
  when: ({ issues }) => issues.length === 0,
});

export const Opening = Exchange.extend({
  messageHistory: History.default([]),
  instruction: text(LIMITS.text).optional(),
});

export const Moment = z.strictObject({ datetime: Time, userId: Id.optional() });
export const Plan = z.object({ datetime: Time, instruction: text(LIMITS.text).optional() });
export const Range = z.strictObject({ from: DayOrTime.optional(), until: DayOrTime.optional() });
export const Cutoff = z.object({ cutoff: DayOrTime });
export const ForUser = z.strictObject({ userId: Id.optional() });
export const Override = NewOverride.extend({ ...ForUser.shape, from: Time.nullish(), until: Time.nullish() });
export const Fact = NewMemory.extend({ ...ForUser.shape, at: Time.optional(), until: Time.optional() });

/** These are the options that are stored with the persona. */
export const Settings = PersonaChange.pick({
  timezone: true,
  locale: true,
  country: true,
  pace: true,
  routine: true,
  hints: true,
  disclosure: true,
});

export const Options = Settings.extend({
  memory: z.unknown().optional(),
  models: z
    .custom((value) => typeof value === 'object' && value !== null, 'Must be an adapter for each purpose')
    .optional(),
  specialDateProvider: z
    .custom(
      (value) => isFunction(value) || isFunction(Object(value).listSpecialDates),
      'Must be a function, or have a method listSpecialDates',
    )
    .optional(),
  generateProfileImage: z.boolean().optional(),
  getLatestMessageHistory: hook(),
  debug: hook(),
});
