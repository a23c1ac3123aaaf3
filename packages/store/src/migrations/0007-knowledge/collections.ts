import type { Change, Index, Part } from '../migration.ts';

const tables: Change = {
  name: 'collections',
  change: `create table collections (
      key text collate "C" primary key, -- also the name of its space
      id text collate "C" unique, -- null once it is deleted, until it is purged
      name text,
      locale text not null,
      created_at bigint not null,
      embedded_with text, -- set while every passage in use has a vector of this model
      baseline_model text,
      baseline double precision -- the cosine that this model finds between the passages and small talk
    );
    alter table search_indexes add column collection_key text collate "C" references collections on delete cascade;
    create index indexes_of_collection on search_indexes (collection_key) where collection_key is not null;

    create table document_versions (
      key text collate "C" primary key,
      collection_key text collate "C" not null references collections on delete cascade,
      name text collate "C" not null,
      state text not null,
      size integer not null,
      sha256 text not null,
      uploaded_at bigint not null,
      failure jsonb,
      format text,
      warnings jsonb not null default '[]',
      first_place bigint not null default 0,
      passages integer not null default 0,
      lore_passages integer not null default 0,
      characters bigint not null default 0,
      stored integer not null default 0,
      embedded_with text,
      embedded integer not null default 0
    );
    create index versions_of_collection on document_versions (collection_key, state, key);
    create unique index one_version_in_use on document_versions (collection_key, name) where state = 'ready';
    create unique index one_newer_version on document_versions (collection_key, name) where state in ('processing', 'failed');
    create index versions_to_skip on document_versions (collection_key) where stored > 0 and (state <> 'ready' or lore_passages > 0);

    create table upload_parts (
      version_key text collate "C" not null references document_versions on delete cascade,
      number integer not null,
      bytes bytea not null,
      primary key (version_key, number)
    );

    create table passages (
      collection_key text collate "C" not null references collections on delete cascade,
      place bigint not null,
      version_key text collate "C" not null,
      heading text,
      page integer,
      text text not null,
      terms integer[] not null,
      lore jsonb,
      constant boolean not null,
      primary key (collection_key, place)
    );

    create index constant_passages on passages (collection_key, place) where constant;

    create table passage_keys (
      collection_key text collate "C" not null,
      term integer not null,
      place bigint not null,
      primary key (collection_key, term, place),
      foreign key (collection_key, place) references passages on delete cascade
    );
    create index keys_of_passage on passage_keys (place, collection_key);

    create table passage_vectors (
      collection_key text collate "C" not null,
      place bigint not null,
      model text not null,
      signs bit(512) not null,
      bytes bytea not null,
      primary key (collection_key, place) include (model, signs),
      foreign key (collection_key, place) references passages on delete cascade
    );

    alter table personas add column collections text[] not null default '{}'`,
};

const personasOfCollection: Index = { name: 'personas_of_collection', indexOn: 'personas using gin (collections)' };

export const collectionParts: Part[] = [tables, personasOfCollection];
