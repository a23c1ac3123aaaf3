import type { Part } from '../migration.ts';

export const calendarParts: Part[] = [
  {
    name: 'calendars',
    change: `create table calendars (
      id text collate "C" primary key, -- its persona's key, or an id of its own for a user's
      persona_key text collate "C" unique references personas on delete cascade,
      user_id text unique references users on delete cascade,
      url text not null,
      activity text,
      mode text,
      known_to text[], -- the keys of the personas that may know of a user's events; null is all
      polling text not null,
      asked_at bigint not null,
      fetched_at bigint,
      etag text,
      last_modified text,
      failures integer not null,
      last_error jsonb,
      left_out jsonb not null,
      expanded_at bigint,
      timezone text, -- the owner's, when the events were expanded
      source text,
      check ((persona_key is null) <> (user_id is null))
    );

    create table calendar_events (
      calendar_id text collate "C" not null references calendars on delete cascade,
      place integer not null,
      title text,
      starts_at bigint not null,
      ends_at bigint not null,
      all_day jsonb,
      busy boolean not null,
      recurring boolean not null,
      primary key (calendar_id, place)
    )`,
  },
];
