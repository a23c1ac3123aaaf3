export * from './action-notices.ts';
export * from './built-ins.ts';
export * from './choose.ts';
export * from './notices.ts';
export { ORDINARY } from './offline/plan.ts';
export * from './plan.ts';
export * from './prepare.ts';
export { clipped, dayLabel, timeLabel } from './quoting.ts';

export * from './reply/task.ts';
export * from './review.ts';
export * from './safety.ts';
export * from './samples.ts';
export type * from './scene.ts';
export * from './sleep.ts';
export type * from './task.ts';
