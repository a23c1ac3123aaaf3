import type { Part } from '../migration.ts';

export const calendarParts: Part[] = [];
