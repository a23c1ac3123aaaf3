import type { Part } from '../migration.ts';

export const editParts: Part[] = [];
