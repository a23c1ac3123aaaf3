import type { Persona, Result } from '@kith/contracts';
import { mediaTypeOf, readPicture } from '@kith/core';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { emitPersonaEvent, requirePersona, withPersona } from './lock.ts';
import { getImage } from './portrait.ts';
import { imageUrlOf, toPersona } from './shown.ts';
import { savePersona } from './version.ts';

/** Makes an uploaded picture the profile image. */
export async function putImage(engine: Engine, id: string, upload: Uint8Array): Promise<Result<Persona>> {
  const bytes = readPicture(upload);
  return withPersona(engine, id, async (locked) => {
    const { tx, persona } = locked;
    // A portrait that was ordered earlier would replace the picture once it is drawn.
    await store.dropStep(tx, 'portrait', persona.key);
    await store.saveImage(tx, persona.key, { mediaType: mediaTypeOf(bytes), bytes, moreParts: 0 });
    const saved = await savePersona(locked, { hasImage: true }, 'image');
    await emitPersonaEvent(locked, 'image.ready', { imageUrl: imageUrlOf(id) });
    return toPersona(saved);
  });
}

export async function findPicture(engine: Engine, id: string): Promise<Uint8Array | null> {
  const { hasImage } = await requirePersona(engine, id);
  return hasImage ? (await getImage(engine, id)).bytes : null;
}
