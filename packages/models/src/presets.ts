import type { PresetName, ReasoningEffort } from '@kith/contracts';
import type { Tuning } from './adapters.ts';

/** The ways to ask for JSON. `prompt` only describes the schema to the model. */
export type Format = 'json_schema' | 'json_object' | 'prompt';

/** A preset says where a provider is, and how it departs from the common dialect of the OpenAI API. */
export interface Preset {
  url: string | undefined;
  /** The variable that gives the address. */
  urlVariable?: string;
  keyVariable: string | undefined;
  needsKey: boolean;
  /** The API that writes text: OpenAI's chat completions or Anthropic's messages. */
  api: 'openai' | 'anthropic';
  tokenLimitField: 'max_tokens' | 'max_completion_tokens';
  /** The room that each token limit has for reasoning, before the model has shown how much it needs. */
  reasoningTokens: number;
  /** The ways to ask for JSON that are worth trying, strictest first. */
  formats: readonly Format[];
  /** The provider may drop `response_format` without a word, so the prompt carries the schema too. */
  schemaInPrompt: boolean;
  /** The provider accepts a schema that bounds its lists and texts. */
  takesBounds: boolean;
  /** The provider cuts a longer prompt silently, so Kith has to stay below this itself. */
  contextTokens?: number;
  /** The sampling settings that the provider's API has no field for. */
  lacks?: readonly (keyof Tuning)[];
  /** Returns the fields of a chat completion that set the reasoning effort. */
  effortFields(effort: ReasoningEffort): object;
  /** Returns the field that marks where a model should cache its prompt, or undefined if the model needs no marks. */
  cacheMarks?(model: string): 'cache_control' | 'prompt_cache_breakpoint' | undefined;
}

/** A thinking model gets at least this many tokens for its reasoning. */
export const REASONING_TOKENS = 3072;

const HOSTED = {
  needsKey: true,
  api: 'openai',
  tokenLimitField: 'max_tokens',
  reasoningTokens: REASONING_TOKENS,
  formats: ['json_schema', 'json_object', 'prompt'],
  schemaInPrompt: false,
  takesBounds: false,
  effortFields: (effort) => ({ reasoning_effort: effort }),
} as const satisfies Partial<Preset>;
const LOCAL = { ...HOSTED, needsKey: false, reasoningTokens: 0, takesBounds: true } as const;

/** GPT-5.6 and later find a cached prompt only at a breakpoint. */
const GPT_WITH_BREAKPOINTS = /^gpt-(5\.([6-9]|\d\d)|[6-9])/;

export const PRESET: Record<PresetName, Preset> = {
  openai: {
    ...HOSTED,
    url: 'https://api.openai.com/v1',
    urlVariable: 'OPENAI_BASE_URL',
    keyVariable: 'OPENAI_API_KEY',
    tokenLimitField: 'max_completion_tokens',
    cacheMarks: (model) => (GPT_WITH_BREAKPOINTS.test(model) ? 'prompt_cache_breakpoint' : undefined),
  },
  xai: { ...HOSTED, url: 'https://api.x.ai/v1', keyVariable: 'XAI_API_KEY' },
  anthropic: {
    ...HOSTED,
    url: 'https://api.anthropic.com/v1',
    keyVariable: 'ANTHROPIC_API_KEY',
    api: 'anthropic',
    formats: ['json_schema', 'prompt'],
    lacks: ['temperature', 'topP'],
  },
  openrouter: {
    ...HOSTED,
    url: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
    schemaInPrompt: true,
    effortFields: (effort) => ({ reasoning: { effort } }),
    cacheMarks: (model) => (/^~?(anthropic\/|google\/gemini)/.test(model) ? 'cache_control' : undefined),
  },
  gemini: { ...HOSTED, url: 'https://generativelanguage.googleapis.com/v1beta/openai', keyVariable: 'GEMINI_API_KEY' },
  deepseek: {
    ...HOSTED,
    url: 'https://api.deepseek.com/v1',
    keyVariable: 'DEEPSEEK_API_KEY',
    formats: ['json_object', 'prompt'],
    effortFields: (effort) =>
      effort === 'none'
        ? { thinking: { type: 'disabled' } }
        : { thinking: { type: 'enabled' }, reasoning_effort: effort },
  },
  azure: {
    ...HOSTED,
    url: undefined,
    urlVariable: 'AZURE_OPENAI_ENDPOINT',
    keyVariable: 'AZURE_OPENAI_API_KEY',
    tokenLimitField: 'max_completion_tokens',
  },
  ollama: { ...LOCAL, url: 'http://127.0.0.1:11434/v1', keyVariable: 'OLLAMA_API_KEY', contextTokens: 4096 },
  compatible: {
    ...LOCAL,
    url: undefined,
    keyVariable: undefined,
    // vLLM and llama-server turn thinking off through a variable of the chat template.
    effortFields: (effort) => ({
      reasoning_effort: effort,
      ...(effort === 'none' && { chat_template_kwargs: { enable_thinking: false } }),
    }),
  },
};

/** Returns the base URL of a provider's API. Azure's portal shows the resource's address, without the API's path. */
export function baseUrlOf(preset: PresetName, url: string): string {
  if (preset !== 'azure') return url;
  const base = new URL(url);
  if (/^\/(openai\/?)?$/.test(base.pathname)) base.pathname = '/openai/v1';
  return base.href;
}
