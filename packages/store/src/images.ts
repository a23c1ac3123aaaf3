import type { Sql } from './database/database.ts';

export interface Image {
  mediaType: string;
  bytes: Uint8Array;
}

export async function saveImage(sql: Sql, personaKey: string, { mediaType, bytes }: Image): Promise<void> {
  await sql.query(
    `with marked as (update personas set has_image = true where key = $1)
     insert into images values ($1, $2, $3) on conflict (persona_key) do update set media_type = $2, bytes = $3`,
    [personaKey, mediaType, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)],
  );
}

export async function findImage(sql: Sql, personaKey: string): Promise<Image | undefined> {
  return (await sql.query<Image>('select media_type, bytes from images where persona_key = $1', [personaKey]))[0];
}
