import type { Change, Part } from '../migration.ts';

const personaMedia: Change = {
  name: 'persona_media',
  change: `alter table personas add column media jsonb not null default '{}';
    alter table persona_participants add column sent_media jsonb not null default '{}';

    create table gallery_pictures (
      persona_key text collate "C" not null references personas on delete cascade,
      name text collate "C" not null,
      description text not null,
      file_id text collate "C" not null unique references files on delete cascade,
      primary key (persona_key, name)
    )`,
};

export const sendingParts: Part[] = [personaMedia];
