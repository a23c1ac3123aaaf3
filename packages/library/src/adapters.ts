import { filledText, LIMITS, PRESETS, type Purpose, parseRequest } from '@kith/contracts';
import { type Adapter, type AdapterOptions, type FullAdapter, providerAdapter } from '@kith/models';
import { z } from 'zod';

/** The library has no rooms, and takes and gives only text, so it would never call a model for these purposes. */
export const SERVICE_PURPOSES = ['speaker', 'vision', 'transcription', 'speech'] as const satisfies Purpose[];
type LibraryPurpose = Exclude<Purpose, (typeof SERVICE_PURPOSES)[number]>;

/** Gives each purpose an adapter, or a list in which each adapter is the fallback for the one before. */
export type ModelsByPurpose = { [P in LibraryPurpose]?: Adapter | Adapter[] | undefined };

const name = filledText(LIMITS.id);
const connection = {
  baseUrl: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
  timeoutSeconds: z.number().positive().optional(),
};

const Options = z.strictObject({
  model: name,
  provider: z.enum(PRESETS).optional(),
  apiKey: z.string().optional(),
  contextTokens: z.number().int().min(1024).optional(),
  ...connection,
});

/**
 * Creates an adapter for one model of a provider, for whichever of text, structured output, embeddings, reranking
 * and images it offers.
 */
export function createAdapter(options: AdapterOptions): FullAdapter {
  return providerAdapter(parseRequest(Options, options));
}

interface GrokOptions extends Pick<AdapterOptions, 'apiKey' | keyof typeof connection> {
  textModel: string;
  /** The model for structured output defaults to `textModel`. */
  structuredModel?: string | undefined;
  imageModel?: string | undefined;
}

const GrokOptions = z.strictObject({
  apiKey: filledText(LIMITS.text),
  textModel: name,
  structuredModel: name.optional(),
  imageModel: name.optional(),
  ...connection,
});

type GrokPurpose = 'conversation' | 'initialization' | 'schedule' | 'memoryExtraction' | 'rewrite';

/**
 * Creates xAI's adapters by purpose. The text model chats, and the structured one prepares, plans, extracts memories
 * and reviews drafts.
 */
export function createGrokAdapters(options: GrokOptions): Record<GrokPurpose, FullAdapter> & { image?: FullAdapter } {
  const { textModel, structuredModel = textModel, imageModel, ...shared } = parseRequest(GrokOptions, options);
  const adapter = (model: string): FullAdapter => providerAdapter({ ...shared, provider: 'xai', model });
  const structured = adapter(structuredModel);
  return {
    conversation: adapter(textModel),
    initialization: structured,
    schedule: structured,
    memoryExtraction: structured,
    rewrite: structured,
    ...(imageModel ? { image: adapter(imageModel) } : {}),
  };
}
