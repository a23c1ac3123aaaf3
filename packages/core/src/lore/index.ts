export { type FittedLore, fitLore } from './budget.ts';
export { type Fired, firedAmong } from './rule.ts';
export { anchorOfKey, type Scan, scanOf } from './words.ts';
