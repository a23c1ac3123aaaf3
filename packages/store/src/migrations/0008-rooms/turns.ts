import type { Part } from '../migration.ts';

export const turnParts: Part[] = [];
