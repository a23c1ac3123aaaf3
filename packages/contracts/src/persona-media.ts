// What a persona may send besides text, and the pictures that an operator gives it to send.
import { z } from 'zod';
import { filledText, Timestamp } from './fields.ts';
import { LIMITS } from './limits.ts';

export const PersonaMedia = z
  .strictObject({
    voice: z
      .union([z.boolean(), filledText(LIMITS.id)], "Must be true, false or a voice's name")
      .describe('It may send voice notes: in this voice of the `speech` model, or with true in the default one.'),
    pictures: z
      .union([z.boolean(), z.enum(['gallery', 'drawn'])], 'Must be true, false, "gallery" or "drawn"')
      .describe('It may send pictures: from its gallery, drawn by the `image` model, or with true both.'),
    reactions: z.boolean().describe('It may react to a message with an emoji.'),
  })
  .partial();
export type PersonaMedia = z.output<typeof PersonaMedia>;

export const PictureName = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,63}$/u,
    'Must be up to 64 letters, digits, dots and dashes, the first a letter or digit',
  );

export const PictureDescription = filledText(LIMITS.label).describe(
  'What it shows. The persona chooses by this, and it stands for the picture where that cannot be shown.',
);

export const GalleryPicture = z
  .object({
    name: z.string(),
    description: z.string(),
    mediaType: z.string(),
    size: z.number().int(),
    url: z.string().describe('A path on the gateway.'),
    createdAt: Timestamp,
  })
  .meta({ id: 'GalleryPicture' });
export type GalleryPicture = z.output<typeof GalleryPicture>;
