import type { Part } from '../migration.ts';

export const fileParts: Part[] = [];
