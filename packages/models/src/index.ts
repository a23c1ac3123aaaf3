export type * from './adapters.ts';
export { Breaker } from './breaker.ts';
export { type AdapterOptions, compatibleAdapter } from './compatible/adapter.ts';
export * from './errors.ts';
export * from './routing.ts';
export { askStructured } from './structured/ask.ts';
export * from './text.ts';
