export type Kind = 'ollama' | 'lmstudio' | 'llama.cpp' | 'vllm' | 'compatible';

interface Traits {
  title: string;
  /** Returns advice on how to give a model a larger context on this kind of server. */
  enlarge(tokens: number): string;
}

export const KINDS: Record<Kind, Traits> = {
  ollama: { title: 'Ollama', enlarge: (tokens) => `start Ollama with OLLAMA_CONTEXT_LENGTH=${tokens}` },
  lmstudio: { title: 'LM Studio', enlarge: (tokens) => `load the model with a context length of ${tokens}` },
  'llama.cpp': { title: 'llama.cpp', enlarge: (tokens) => `start llama-server with --ctx-size ${tokens} --parallel 1` },
  vllm: { title: 'vLLM', enlarge: (tokens) => `start vLLM with --max-model-len ${tokens}` },
  compatible: { title: 'OpenAI-compatible server', enlarge: (tokens) => `give the model ${tokens} tokens` },
};

export const isKind = (name: string): name is Kind => Object.hasOwn(KINDS, name);

/** A model that writes text, as its server describes it. */
export interface ServedModel {
  name: string;
  /** The model runs with a context of this size. Ollama and LM Studio state it only while the model is loaded. */
  contextTokens?: number | undefined;
  /** The server passes the model's calls on to a hosted service. */
  cloud?: boolean;
}

export interface Inventory {
  kind: Kind;
  models: ServedModel[];
}

/** Guesses from a model's name whether it can chat, for a list that gives nothing but names. */
export const seemsToChat = (name: string): boolean =>
  !/embed|rerank|moderation|whisper|transcribe|dall-e|gpt-image|imagen|(^|[-/])tts(-|$)/i.test(name);
