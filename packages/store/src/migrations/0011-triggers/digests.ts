import type { Part } from '../migration.ts';

export const digestParts: Part[] = [];
