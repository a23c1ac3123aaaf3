export { indexTerms, type Language, messageTerms } from './dates.ts';
export { excerptsFor } from './excerpt.ts';
export * from './facts.ts';
export * from './forgetting.ts';
export { isWordForWord, type Speakers, saysTheSame } from './likeness.ts';
export * from './mandatory.ts';
export { withDates } from './relative-days.ts';
export * from './search.ts';
export { type Embedding, saveVectors, unembedded } from './vectors.ts';
