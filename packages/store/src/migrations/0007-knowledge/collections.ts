import type { Part } from '../migration.ts';

export const collectionParts: Part[] = [];
