import type { Part } from '../migration.ts';

export const topicParts: Part[] = [];
