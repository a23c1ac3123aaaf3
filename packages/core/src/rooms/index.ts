export * from './floor.ts';
export * from './speakers.ts';
export * from './types.ts';
