import type { Part } from '../migration.ts';

export const toolParts: Part[] = [];
