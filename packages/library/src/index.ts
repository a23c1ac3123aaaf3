export { KithError } from '@kith/contracts';
export { type AdapterOptions, compatibleAdapter as createAdapter, ModelError } from '@kith/models';
export { createMemoryStore, type MemoryStore } from './memory-store.ts';
export { Persona, type PersonaOptions } from './persona.ts';
export type { Reply } from './reply.ts';
