import { z } from 'zod';
import { filledText, Locale, PathId, Timestamp, text } from './fields.ts';
import { LIMITS } from './limits.ts';

export const CollectionIds = z
  .array(PathId)
  .max(LIMITS.collections, `Too many: the limit is ${LIMITS.collections} collections`)
  .refine((ids) => new Set(ids).size === ids.length, 'Must not name a collection twice');

/** A name may be a path, such as `rules/combat.md`. In a URL its slashes are encoded. */
export const DocumentName = PathId;

export const NewCollection = z.strictObject({
  id: PathId,
  name: text(LIMITS.label).optional(),
  locale: Locale.default('en').describe("The documents' language, by which their words are stemmed."),
});
export type NewCollection = z.output<typeof NewCollection>;

export const Collection = z
  .object({
    id: z.string(),
    name: z.string().nullable(),
    locale: z.string(),
    documents: z.number().int(),
    passages: z.number().int().describe('Of the versions that are in use.'),
    personaIds: z.array(z.string()).describe('Up to 100 personas that draw on it.'),
    roomIds: z.array(z.string()).describe('Up to 100 rooms that draw on it.'),
    createdAt: Timestamp,
  })
  .meta({ id: 'Collection' });
export type Collection = z.output<typeof Collection>;

export const DocumentFormat = z.enum(['markdown', 'text', 'html', 'pdf', 'docx', 'world_info']);
export type DocumentFormat = z.output<typeof DocumentFormat>;

/** The endings of the files that Kith reads as documents. A `.json` file is SillyTavern World Info. */
export const DOCUMENT_EXTENSIONS = ['.md', '.markdown', '.txt', '.html', '.htm', '.pdf', '.docx', '.json'] as const;

const upload = {
  size: z.number().int(),
  sha256: z.string().describe("Of the file's bytes, in hex."),
  uploadedAt: Timestamp,
};

export const Document = z
  .object({
    name: z.string(),
    collectionId: z.string(),
    status: z.enum(['processing', 'ready', 'failed']).describe('Of the newest upload, as the next five fields are.'),
    progress: z.number().min(0).max(1),
    failure: z.object({ code: z.string(), detail: z.string() }).nullable(),
    ...upload,
    inUse: z
      .object({ ...upload, format: DocumentFormat, passages: z.number().int(), warnings: z.array(z.string()) })
      .nullable()
      .describe('The version that searches find. It stays until a newer upload is ready.'),
  })
  .meta({ id: 'Document' });
export type Document = z.output<typeof Document>;

export const PassageQuery = z.strictObject({
  query: filledText(LIMITS.text),
  limit: z.coerce.number().int().min(1).max(100).default(10),
});
export type PassageQuery = z.output<typeof PassageQuery>;

export const Passage = z
  .object({
    document: z.string(),
    text: z.string(),
    score: z.number().describe('Compares only within one search.'),
    heading: z.string().nullable().describe('The headings above it, outermost first, joined by " > ".'),
    page: z.number().int().nullable(),
  })
  .meta({ id: 'Passage' });
export type Passage = z.output<typeof Passage>;
