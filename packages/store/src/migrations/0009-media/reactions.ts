import type { Part } from '../migration.ts';

export const reactionParts: Part[] = [];
