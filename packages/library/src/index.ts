export {
  type Availability,
  type Day,
  KithError,
  type Memory,
  type Outlook,
  type SpecialDateProvider,
} from '@kith/contracts';
export {
  type Adapter,
  type EmbeddingAdapter,
  type ImageAdapter,
  ModelError,
  type StructuredAdapter,
  type TextAdapter,
} from '@kith/models';
export { createAdapter, createGrokAdapters, type ModelsByPurpose } from './adapters.ts';
export { createReplyDelay, createTypingDelay } from './delays.ts';
export { createMemoryStore } from './memory-store.ts';
export { Persona } from './persona.ts';
export type { DebugEvent, Exchange, HistoryEntry, MemoryStore, PersonaOptions, Reply, Space } from './types.ts';
