export * from './beats.ts';
export * from './check.ts';
export { comparisonsIn } from './conditions.ts';
export * from './file.ts';
export * from './paths.ts';
