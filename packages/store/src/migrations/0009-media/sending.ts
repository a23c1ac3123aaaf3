import type { Part } from '../migration.ts';

export const sendingParts: Part[] = [];
