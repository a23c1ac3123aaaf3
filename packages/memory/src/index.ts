export { indexTerms, type Language } from './dates.ts';
export * from './facts.ts';
export * from './search.ts';
