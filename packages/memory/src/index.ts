export { indexTerms, type Language } from './dates.ts';
export * from './facts.ts';
export * from './forgetting.ts';
export { saysTheSame } from './likeness.ts';
export * from './mandatory.ts';
export * from './search.ts';
export { type Embedding, saveVectors, unembedded } from './vectors.ts';
