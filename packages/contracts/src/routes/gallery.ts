import { z } from 'zod';
import { pageOf } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { GalleryPicture, PictureDescription, PictureName } from '../persona-media.ts';
import type { Route } from './route.ts';

const GALLERY = '/v1/personas/{id}/gallery';
const params = { name: PictureName };

export const galleryRoutes = {
  putGalleryPicture: {
    method: 'put',
    path: `${GALLERY}/{name}`,
    summary: 'Add a picture that the persona may send, or replace it: a PNG, a JPEG or a WebP.',
    params,
    query: z.strictObject({ description: PictureDescription }),
    upload: LIMITS.imageBytes,
    status: 200,
    response: GalleryPicture,
  },
  listGallery: {
    method: 'get',
    path: GALLERY,
    summary: "List all the pictures of a persona's gallery, by name.",
    status: 200,
    response: pageOf(GalleryPicture),
  },
  getGalleryPicture: {
    method: 'get',
    path: `${GALLERY}/{name}`,
    summary: "Read the bytes of a gallery's picture.",
    params,
    download: ['image/png', 'image/jpeg', 'image/webp'],
    status: 200,
  },
  deleteGalleryPicture: {
    method: 'delete',
    path: `${GALLERY}/{name}`,
    summary: 'Take a picture out of the gallery. Messages that have it keep their copy.',
    params,
    status: 204,
  },
} as const satisfies Record<string, Route>;
