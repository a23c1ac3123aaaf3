import type { Part } from '../migration.ts';

export const perceivingParts: Part[] = [];
