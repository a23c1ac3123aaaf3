import type { Part } from '../migration.ts';

export const memoryParts: Part[] = [];
