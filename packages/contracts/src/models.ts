import { z } from 'zod';

export const PURPOSES = [
  'initialization',
  'schedule',
  'conversation',
  'rewrite',
  'mandatoryMemory',
  'contextualMemory',
  'memoryExtraction',
  'embedding',
  'image',
  'safety',
] as const;
export type Purpose = (typeof PURPOSES)[number];

const ModelName = z
  .string()
  .trim()
  .min(1, 'Must not be empty')
  .max(256)
  .regex(/^[^\p{C}]*$/u, 'Must not hold control characters');

/** `provider/NAME`, an alias, `offline` or `off`; or a list of models, each a fallback for the one before. */
export const ModelChoice = z.union(
  [ModelName, z.array(ModelName).min(1).max(10)],
  'Must be a model or a list of models',
);
export type ModelChoice = z.output<typeof ModelChoice>;

export const ModelChoices = z.partialRecord(z.enum(PURPOSES), ModelChoice);
export type ModelChoices = z.output<typeof ModelChoices>;

export const PRESETS = [
  'openai',
  'xai',
  'anthropic',
  'ollama',
  'openrouter',
  'gemini',
  'deepseek',
  'azure',
  'compatible',
] as const;
export type PresetName = (typeof PRESETS)[number];

const amount = z.coerce.number('Must be a number').min(0);

/** Tokens are priced by the million, and images by the piece. */
export const Price = z.strictObject({
  input: amount.default(0),
  cachedInput: amount.optional(),
  output: amount.default(0),
  image: amount.default(0),
});
export type Price = z.output<typeof Price>;
