export * from './notices.ts';
export { sentencesOf } from './offline/sentences.ts';
export * from './plan-day.ts';
export * from './prepare.ts';
export * from './reply/task.ts';
export * from './review.ts';
export * from './safety.ts';
export type * from './scene.ts';
export type * from './task.ts';
