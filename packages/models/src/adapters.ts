// What Kith needs from a model. An adapter of your own only has to fit one of these, and throw `ModelError`.

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** The part of the input that the provider read from its cache. */
  cachedTokens?: number;
  images?: number;
}

interface Call {
  signal?: AbortSignal | undefined;
}

export interface TextRequest extends Call {
  messages: ChatMessage[];
  maxTokens: number;
}

export interface TextAdapter {
  model: string;
  generateText(request: TextRequest): Promise<{ text: string; usage?: Usage }>;
}

export interface StructuredRequest extends TextRequest {
  name: string;
  /** JSON Schema, with an object at its root and every field required. */
  schema: Record<string, unknown>;
}

export interface StructuredAdapter {
  model: string;
  /** `output` is the parsed value or the model's raw text. Kith extracts, repairs and validates it. */
  generateObject(request: StructuredRequest): Promise<{ output: unknown; usage?: Usage }>;
}

export interface EmbeddingAdapter {
  model: string;
  embed(request: Call & { texts: string[] }): Promise<{ vectors: number[][]; usage?: Usage }>;
}

export interface ImageAdapter {
  model: string;
  generateImage(request: Call & { prompt: string }): Promise<{ bytes: Uint8Array; mediaType: string; usage?: Usage }>;
}

export type Adapter = TextAdapter | StructuredAdapter | EmbeddingAdapter | ImageAdapter;
export type FullAdapter = TextAdapter & StructuredAdapter & EmbeddingAdapter & ImageAdapter;
