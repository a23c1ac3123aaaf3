// The pictures that an operator gives a persona to send. A message shares its picture's file, which lasts until neither
// the gallery nor any message has it.
import { found, type GalleryPicture, iso, KithError, LIMITS, type Page, type Result } from '@kith/contracts';
import { readPicture } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { keepFile, stopKeepingFiles } from '../files/attach.ts';
import { readFile } from '../files/read.ts';
import { storeBytes } from '../files/upload.ts';
import { requirePersona, withPersona } from '../persona/lock.ts';

function toPicture(personaId: string, row: store.GalleryRow): GalleryPicture {
  const { name, description, mediaType, size, createdAt } = row;
  const url = `/v1/personas/${encodeURIComponent(personaId)}/gallery/${encodeURIComponent(name)}`;
  return { name, description, mediaType, size, url, createdAt: iso(createdAt) };
}

async function requirePicture(sql: store.Sql, personaKey: string, name: string): Promise<store.GalleryRow> {
  const picture = await store.findGalleryPicture(sql, personaKey, name);
  if (picture) return picture;
  throw new KithError('picture_not_found', `The gallery has no picture with the name ${JSON.stringify(name)}.`);
}

/** Gives the picture that a new one of this name would replace. It refuses a new name if the gallery is full. */
async function findPlace(sql: store.Sql, personaKey: string, name: string): Promise<store.GalleryRow | undefined> {
  const gallery = await store.listGallery(sql, personaKey);
  const old = gallery.find((picture) => picture.name === name);
  if (old || gallery.length < LIMITS.galleryPictures) return old;
  throw new KithError('gallery_full', `A gallery holds ${LIMITS.galleryPictures} pictures. Delete one first.`);
}

/** Adds a picture or replaces the one of that name. It is stored without its EXIF data, which may say where it was taken. */
export async function putGalleryPicture(
  engine: Engine,
  id: string,
  { name, description }: Pick<GalleryPicture, 'name' | 'description'>,
  upload: Uint8Array,
): Promise<Result<GalleryPicture>> {
  await findPlace(engine.db, (await requirePersona(engine, id)).key, name);
  const { id: fileId, mediaType, size } = await storeBytes(engine, readPicture(upload));
  return withPersona(engine, id, async ({ tx, persona: { key }, now }) => {
    const old = await findPlace(tx, key, name);
    const picture = { name, description, fileId, mediaType, size, createdAt: now };
    found((await keepFile(tx, key, fileId)) || null, 'file', fileId);
    await store.putGalleryPicture(tx, key, picture);
    if (old) await stopKeepingFiles(tx, key, [old.fileId]);
    return toPicture(id, picture);
  });
}

export async function listGallery(engine: Engine, id: string): Promise<Page<GalleryPicture>> {
  const { key } = await requirePersona(engine, id);
  return { data: (await store.listGallery(engine.db, key)).map((row) => toPicture(id, row)), nextCursor: null };
}

export async function getGalleryPicture(
  engine: Engine,
  id: string,
  name: string,
): Promise<{ bytes: Uint8Array; mediaType: string }> {
  const { key } = await requirePersona(engine, id);
  return readFile(engine, (await requirePicture(engine.db, key, name)).fileId);
}

export function deleteGalleryPicture(engine: Engine, id: string, name: string): Promise<Result<void>> {
  return withPersona(engine, id, async ({ tx, persona: { key } }) => {
    const { fileId } = await requirePicture(tx, key, name);
    await store.deleteGalleryPicture(tx, key, name);
    await stopKeepingFiles(tx, key, [fileId]);
  });
}
