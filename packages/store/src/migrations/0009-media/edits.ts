import type { Part } from '../migration.ts';

export const editParts: Part[] = [{ name: 'edited messages', change: 'alter table messages add column edited_at bigint;' }];
