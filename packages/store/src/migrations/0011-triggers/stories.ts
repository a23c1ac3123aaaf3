import type { Part } from '../migration.ts';

export const storyParts: Part[] = [];
