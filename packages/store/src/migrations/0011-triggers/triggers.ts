import type { Part } from '../migration.ts';

export const triggerParts: Part[] = [];
