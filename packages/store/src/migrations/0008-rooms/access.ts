import type { Part } from '../migration.ts';

export const accessParts: Part[] = [];
