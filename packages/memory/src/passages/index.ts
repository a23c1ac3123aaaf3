export type { StoredPassage } from './found.ts';
export { lorePassages } from './lore.ts';
export { type PassageHit, type PassageSearch, searchPassages } from './search.ts';
export { baselineOf, passageTexts, SMALL_TALK, savePassageVectors } from './vectors.ts';
export * from './write.ts';
