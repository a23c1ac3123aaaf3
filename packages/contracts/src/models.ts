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
  'rerank',
  'image',
  'safety',
  'speaker',
  'vision',
  'transcription',
  'speech',
] as const;
export type Purpose = (typeof PURPOSES)[number];

/** The purposes whose model a variant or a tier may choose, since each of their calls serves one conversation alone. */
export const CHAT_PURPOSES: readonly Purpose[] = [
  'conversation',
  'rewrite',
  'mandatoryMemory',
  'contextualMemory',
  'memoryExtraction',
  'rerank',
  'safety',
  'vision',
  'transcription',
  'speech',
];

const ModelName = z
  .string()
  .trim()
  .min(1, 'Must not be empty')
  .max(256)
  .regex(/^[^\p{C}]*$/u, 'Must not hold control characters')
  // A pattern in a published schema can have no flag, and other languages do not all know Unicode properties.
  .meta({ pattern: '^[^\\x00-\\x1f\\x7f-\\x9f]*$' });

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

const REASONING_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
export type ReasoningEffort = (typeof REASONING_EFFORTS)[number];

/** Accepts a number, or its digits as the config file gives them. Unlike `z.coerce`, it refuses null and true. */
const numeric = (number: z.ZodNumber): z.ZodType<number> =>
  z.preprocess((value) => (typeof value === 'string' && value.trim() ? Number(value) : value), number);

const TEMPERATURE = 'Must be a number from 0 to 2';
const TOP_P = 'Must be a number above 0, and at most 1';
const MAX_TOKENS = 'Must be a whole number from 16 to 1000000';

/** A model's sampling settings. A setting that is left out is not sent, so the model's own default applies. */
export const Sampling = z.strictObject({
  temperature: numeric(z.number(TEMPERATURE).min(0, TEMPERATURE).max(2, TEMPERATURE)).optional(),
  topP: numeric(z.number(TOP_P).gt(0, TOP_P).max(1, TOP_P)).optional(),
  /** The token limit of the answer itself. Tokens for reasoning are added to it. */
  maxTokens: numeric(z.number(MAX_TOKENS).int(MAX_TOKENS).min(16, MAX_TOKENS).max(1e6, MAX_TOKENS)).optional(),
  reasoningEffort: z.enum(REASONING_EFFORTS, `Must be one of ${REASONING_EFFORTS.join(', ')}`).optional(),
});
export type Sampling = z.output<typeof Sampling>;

export const SamplingByPurpose = z.partialRecord(z.enum(PURPOSES), Sampling);
export type SamplingByPurpose = z.output<typeof SamplingByPurpose>;

const amount = z.coerce.number('Must be a number').min(0);

/** Tokens and spoken characters are priced by the million, heard audio by the minute, and images and calls by the piece. */
export const Price = z.strictObject({
  input: amount.default(0),
  cachedInput: amount.optional(),
  cacheWrite: amount.optional(),
  output: amount.default(0),
  image: amount.default(0),
  minute: amount.optional(),
  characters: amount.optional(),
  call: amount.optional(),
});
export type Price = z.output<typeof Price>;
