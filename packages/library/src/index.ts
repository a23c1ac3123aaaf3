export {
  type Availability,
  type Day,
  KithError,
  type Memory,
  type Mode,
  type Outlook,
  type Pace,
  type SpecialDateProvider,
} from '@kith/contracts';
export {
  type Adapter,
  type EmbeddingAdapter,
  type ImageAdapter,
  ModelError,
  type ModerationAdapter,
  type RerankAdapter,
  type StructuredAdapter,
  type TextAdapter,
} from '@kith/models';
export { createAdapter, createGrokAdapters, type ModelsByPurpose } from './adapters.ts';
export { createReplyDelay, createTypingDelay } from './delays.ts';
export { createMemoryStore } from './memory-store.ts';
export { Persona } from './persona.ts';
export type {
  Bubble,
  DebugEvent,
  Exchange,
  FactOptions,
  HistoryEntry,
  MemoryStore,
  Opening,
  Override,
  PersonaOptions,
  Reply,
  Space,
} from './types.ts';
