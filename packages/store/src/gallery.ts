import type { Instant } from '@kith/contracts';
import type { BubbleFile } from '@kith/core';
import type { Sql } from './database/database.ts';

export interface GalleryRow extends BubbleFile {
  name: string;
  description: string;
  createdAt: Instant;
}

const PICTURES = `select g.name, description, file_id, media_type, size, created_at
  from gallery_pictures g join files f on f.id = g.file_id where persona_key = $1`;

export function listGallery(sql: Sql, personaKey: string): Promise<GalleryRow[]> {
  return sql.query(`${PICTURES} order by g.name`, [personaKey]);
}

export async function findGalleryPicture(sql: Sql, personaKey: string, name: string): Promise<GalleryRow | undefined> {
  return (await sql.query<GalleryRow>(`${PICTURES} and g.name = $2`, [personaKey, name]))[0];
}

export async function isInGallery(sql: Sql, fileId: string): Promise<boolean> {
  return (await sql.query('select from gallery_pictures where file_id = $1', [fileId])).length > 0;
}

export async function putGalleryPicture(sql: Sql, personaKey: string, picture: GalleryRow): Promise<void> {
  await sql.query(
    `insert into gallery_pictures (persona_key, name, description, file_id) values ($1, $2, $3, $4)
     on conflict (persona_key, name) do update set description = excluded.description, file_id = excluded.file_id`,
    [personaKey, picture.name, picture.description, picture.fileId],
  );
}

export async function deleteGalleryPicture(sql: Sql, personaKey: string, name: string): Promise<void> {
  await sql.query('delete from gallery_pictures where persona_key = $1 and name = $2', [personaKey, name]);
}
