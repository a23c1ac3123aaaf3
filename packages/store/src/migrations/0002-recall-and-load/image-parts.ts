import type { Change } from '../migration.ts';

/** `image_parts` has no foreign key, since an import stores the parts before it makes their persona. */
export const imageParts: Change = {
  name: 'image_parts',
  change: `
alter table images add column more_parts integer not null default 0;
create table image_parts (
  persona_key text collate "C" not null,
  number integer not null,
  bytes bytea not null,
  primary key (persona_key, number)
)`,
};
