import type { Change, Part } from '../migration.ts';

const personaMedia: Change = {
  name: 'persona_media',
  change: "alter table personas add column media jsonb not null default '{}'",
};

export const sendingParts: Part[] = [personaMedia];
