import { z } from 'zod';
import { filledText, Id, Timestamp, text } from './fields.ts';
import { LIMITS } from './limits.ts';

export const FileQuery = z.strictObject({
  name: filledText(LIMITS.id).optional().describe("The file's name. A form's own is used if this is left out."),
  userId: Id.optional().describe(
    'Whose file it is, for the quota and for erasure. Else the first message that has it decides.',
  ),
});
export type FileQuery = z.output<typeof FileQuery>;

export const StoredFile = z
  .object({
    id: z.string(),
    mediaType: z.string().describe('Found from the bytes.'),
    size: z.number().int(),
    name: z.string().nullable(),
  })
  .meta({ id: 'File' });
export type StoredFile = z.infer<typeof StoredFile>;

export const ExportedFile = z.object({
  ...StoredFile.shape,
  createdAt: Timestamp,
  path: z.string().describe('GET this with the same key for its bytes.'),
});
export type ExportedFile = z.infer<typeof ExportedFile>;

const given = {
  description: text(LIMITS.text)
    .optional()
    .describe(
      'What the model is told about it. Kith writes one for a file that has none. A token may not give a file one.',
    ),
  url: text(LIMITS.url).optional().describe('Kept for you. Kith never fetches it.'),
  fileId: Id.optional().describe('From `POST /v1/files`.'),
};

export const NewAttachment = z
  .strictObject({
    type: filledText(LIMITS.id)
      .optional()
      .describe('A file has `image`, `audio`, `video` or `document` unless you say.'),
    ...given,
  })
  .refine(({ type, fileId }) => type !== undefined || fileId !== undefined, {
    path: ['type'],
    error: 'Must be given unless there is a `fileId`',
  });
export type NewAttachment = z.infer<typeof NewAttachment>;

export const Attachment = z.object({
  type: z.string(),
  ...given,
  ...StoredFile.omit({ id: true }).partial().shape,
  perception: z
    .enum(['pending', 'done', 'failed', 'off'])
    .optional()
    .describe("How far Kith is with describing a user's file. `off` means that no model is set for its kind."),
  failure: z.string().optional().describe('Why it could not be opened.'),
});
export type Attachment = z.infer<typeof Attachment>;
