import type { PresetName } from '@kith/contracts';

/** How one provider departs from the common dialect of the OpenAI API. */
export interface Preset {
  url: string | undefined;
  /** The variable that gives the address. */
  urlVariable?: string;
  keyVariable: string | undefined;
  needsKey: boolean;
  tokenLimitField: 'max_tokens' | 'max_completion_tokens';
  /** Added to each token limit, since hidden reasoning counts against it. */
  reasoningTokens: number;
  /** It may drop `response_format` without a word, so the prompt carries the schema too. */
  schemaInPrompt: boolean;
  /** It cuts a longer prompt silently, so Kith has to stay below this itself. */
  contextTokens?: number;
}

const HOSTED = { needsKey: true, tokenLimitField: 'max_tokens', reasoningTokens: 3072, schemaInPrompt: false } as const;
const LOCAL = { ...HOSTED, needsKey: false, reasoningTokens: 0 } as const;

export const PRESET: Record<PresetName, Preset> = {
  openai: {
    ...HOSTED,
    url: 'https://api.openai.com/v1',
    urlVariable: 'OPENAI_BASE_URL',
    keyVariable: 'OPENAI_API_KEY',
    tokenLimitField: 'max_completion_tokens',
  },
  xai: { ...HOSTED, url: 'https://api.x.ai/v1', keyVariable: 'XAI_API_KEY' },
  anthropic: {
    ...HOSTED,
    url: 'https://api.anthropic.com/v1',
    keyVariable: 'ANTHROPIC_API_KEY',
    reasoningTokens: 0,
    schemaInPrompt: true,
  },
  openrouter: {
    ...HOSTED,
    url: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
    schemaInPrompt: true,
  },
  gemini: { ...HOSTED, url: 'https://generativelanguage.googleapis.com/v1beta/openai', keyVariable: 'GEMINI_API_KEY' },
  deepseek: { ...HOSTED, url: 'https://api.deepseek.com/v1', keyVariable: 'DEEPSEEK_API_KEY' },
  azure: {
    ...HOSTED,
    url: undefined,
    urlVariable: 'AZURE_OPENAI_ENDPOINT',
    keyVariable: 'AZURE_OPENAI_API_KEY',
    tokenLimitField: 'max_completion_tokens',
  },
  ollama: { ...LOCAL, url: 'http://127.0.0.1:11434/v1', keyVariable: 'OLLAMA_API_KEY', contextTokens: 4096 },
  compatible: { ...LOCAL, url: undefined, keyVariable: undefined },
};
