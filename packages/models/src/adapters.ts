// These interfaces are what Kith needs from a model. An adapter of your own only has to fit one of these, and throw
// `ModelError`.
import type { Sampling } from '@kith/contracts';

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** The part of the input that the provider read from its cache. */
  cachedTokens?: number;
  /** The part of the input that the provider wrote to its cache. */
  cacheWriteTokens?: number;
  images?: number;
  /** The length of the audio that was transcribed. */
  seconds?: number;
  /** The length of the text that was spoken. */
  characters?: number;
}

interface Call {
  signal?: AbortSignal | undefined;
}

/** The sampling settings that steer a model. Each is undefined unless the operator set it. */
export type Tuning = Omit<Sampling, 'maxTokens'>;

export interface TextRequest extends Call, Tuning {
  messages: ChatMessage[];
  /** The most tokens of the answer itself. An adapter adds room for reasoning. */
  maxTokens: number;
  /** This is the provider's own token count for the prompt, if an earlier try returned one. */
  promptTokens?: number | undefined;
  /**
   * The adapter calls this once for each setting that the model does not accept, and omits the setting from then on.
   */
  onIgnored?: ((setting: keyof Tuning) => void) | undefined;
}

/** The limits are what an adapter knows of its model so far. Kith reads them before each call to size the prompt. */
export interface ModelLimits {
  /** The most tokens of a prompt and its answer together; `Infinity` while that is unknown. */
  readonly contextTokens: number;
  /** Whether the model has been seen to reason before it answers. */
  readonly thinks: boolean;
}

export interface TextAdapter {
  model: string;
  limits?: ModelLimits | undefined;
  generateText(request: TextRequest): Promise<{ text: string; usage?: Usage }>;
}

export interface StructuredRequest extends TextRequest {
  name: string;
  /** JSON Schema, with an object at its root and every field required. */
  schema: Record<string, unknown>;
  /** The adapter calls this when the server has refused the schema, and the call goes on in a looser format. */
  onSchemaRefused?: (() => void) | undefined;
}

export interface StructuredAdapter {
  model: string;
  limits?: ModelLimits | undefined;
  /** `output` is the parsed value or the model's raw text. Kith extracts, repairs and validates it. */
  generateObject(request: StructuredRequest): Promise<{ output: unknown; usage?: Usage }>;
}

interface EmbeddingRequest extends Call {
  texts: string[];
  /** This part of a text matters most, if the text has to be cut. The default is its start. */
  keep?: 'start' | 'end' | undefined;
}

export interface EmbeddingAdapter {
  model: string;
  embed(request: EmbeddingRequest): Promise<{ vectors: number[][]; usage?: Usage }>;
}

export interface RerankAdapter {
  model: string;
  /** Returns a score for each text, in the order of the texts. A better answer to the query has a higher score. */
  rerank(request: Call & { query: string; texts: string[] }): Promise<{ scores: number[]; usage?: Usage }>;
}

export interface ImageAdapter {
  model: string;
  generateImage(request: Call & { prompt: string }): Promise<{ bytes: Uint8Array; mediaType: string; usage?: Usage }>;
}

/** The content of a picture or a recording. */
export interface Media {
  bytes: Uint8Array;
  mediaType: string;
}

export interface VisionAdapter {
  model: string;
  /** Answers the messages, with the picture shown in the user's first. It throws if the model cannot see. */
  describePicture(request: TextRequest & { picture: Media }): Promise<{ text: string; usage?: Usage }>;
}

export interface TranscriptionAdapter {
  model: string;
  /** Returns the words that are spoken, which are none for silence. */
  transcribe(request: Call & { audio: Media }): Promise<{ text: string; usage?: Usage }>;
}

export interface SpeechAdapter {
  model: string;
  /** `voice` is the provider's own name for one. */
  speak(request: Call & { text: string; voice: string }): Promise<Media & { usage?: Usage }>;
}

export interface ModerationAdapter {
  model: string;
  /** Returns the categories that any of the texts falls under, by OpenAI's names, such as `self-harm/intent`. */
  moderate(request: Call & { texts: string[] }): Promise<{ categories: string[]; usage?: Usage }>;
  /** Returns the categories that a picture falls under. Without this method no picture passes the check. */
  moderatePicture?(request: Call & { picture: Media }): Promise<{ categories: string[]; usage?: Usage }>;
}

export type Adapter =
  | TextAdapter
  | StructuredAdapter
  | EmbeddingAdapter
  | RerankAdapter
  | ImageAdapter
  | VisionAdapter
  | TranscriptionAdapter
  | SpeechAdapter
  | ModerationAdapter;
export type FullAdapter = TextAdapter &
  StructuredAdapter &
  EmbeddingAdapter &
  RerankAdapter &
  ImageAdapter &
  VisionAdapter &
  TranscriptionAdapter &
  SpeechAdapter;
