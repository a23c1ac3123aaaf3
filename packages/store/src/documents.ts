// A document is the versions that share a name: at most one that is in use, and at most one newer upload. Every write
// here but `insertUploadPart` needs its collection's lock.
import type { DocumentFormat, Instant } from '@kith/contracts';
import { listColumns } from './database/columns.ts';
import type { Sql } from './database/database.ts';

export interface DocumentVersion {
  key: string;
  collectionKey: string;
  name: string;
  /** Searches find only a version that is `ready`. The API shows none that is `uploading` or `dropped`. */
  state: 'uploading' | 'processing' | 'ready' | 'failed' | 'dropped';
  size: number;
  sha256: string;
  uploadedAt: Instant;
  failure: { code: string; detail: string } | null;
  format: DocumentFormat | null;
  warnings: string[];
  /** The version's passages have the places from here on. The last `lorePassages` of them are keyed or constant. */
  firstPlace: number;
  passages: number;
  lorePassages: number;
  /** The length of all its passages. */
  characters: number;
  /** This many of its first passages are stored and indexed. */
  stored: number;
  /** This many of its first passages have a vector of the model `embeddedWith`. */
  embedded: number;
  embeddedWith: string | null;
}

const VERSION = listColumns<DocumentVersion>({
  key: 'text',
  collectionKey: 'text',
  name: 'text',
  state: 'text',
  size: 'int',
  sha256: 'text',
  uploadedAt: 'bigint',
  failure: 'jsonb',
  format: 'text',
  warnings: 'jsonb',
  firstPlace: 'bigint',
  passages: 'int',
  lorePassages: 'int',
  characters: 'bigint',
  stored: 'int',
  embedded: 'int',
  embeddedWith: 'text',
});

const VERSIONS = `select ${VERSION.names} from document_versions`;
const IS_NEWER = "state in ('processing', 'failed')";
const IS_SHOWN = `(state = 'ready' or ${IS_NEWER})`;

/** Inserts or updates a version. */
export async function saveDocumentVersion(tx: Sql, version: DocumentVersion): Promise<void> {
  await tx.query(
    `insert into document_versions (${VERSION.names}) values (${VERSION.parameters(1)})
     on conflict (key) do update set (${VERSION.names}) = (${VERSION.parameters(1)})`,
    VERSION.valuesOf(version),
  );
}

async function firstWhere(sql: Sql, condition: string, values: unknown[]): Promise<DocumentVersion | undefined> {
  return (await sql.query<DocumentVersion>(`${VERSIONS} where ${condition} order by key limit 1`, values))[0];
}

export function findDocumentVersion(sql: Sql, key: string): Promise<DocumentVersion | undefined> {
  return firstWhere(sql, 'key = $1', [key]);
}

/** Finds a collection's oldest version in this state. */
export function oldestVersion(
  sql: Sql,
  collectionKey: string,
  state: DocumentVersion['state'],
): Promise<DocumentVersion | undefined> {
  return firstWhere(sql, 'collection_key = $1 and state = $2', [collectionKey, state]);
}

/** Finds a version that is dropped, or that failed and still has passages. */
export async function versionToPurge(sql: Sql, collectionKey: string): Promise<DocumentVersion | undefined> {
  const dropped = await oldestVersion(sql, collectionKey, 'dropped');
  return dropped ?? firstWhere(sql, "collection_key = $1 and state = 'failed' and stored > 0", [collectionKey]);
}

export function versionToEmbed(sql: Sql, collectionKey: string, model: string): Promise<DocumentVersion | undefined> {
  const lacksVectors = '(embedded_with is distinct from $2 or embedded < passages)';
  return firstWhere(sql, `collection_key = $1 and state = 'ready' and ${lacksVectors}`, [collectionKey, model]);
}

export interface DocumentRow {
  name: string;
  inUse: DocumentVersion | undefined;
  /** An upload that came after the version in use, and is being processed or has failed. */
  newer: DocumentVersion | undefined;
}

function toDocument(name: string, versions: DocumentVersion[]): DocumentRow {
  const own = versions.filter((version) => version.name === name);
  return { name, inUse: own.find(({ state }) => state === 'ready'), newer: own.find(({ state }) => state !== 'ready') };
}

/** Reads a document. One that does not exist has neither version. */
export async function findDocument(sql: Sql, collectionKey: string, name: string): Promise<DocumentRow> {
  const text = `${VERSIONS} where collection_key = $1 and name = $2 and ${IS_SHOWN}`;
  return toDocument(name, await sql.query(text, [collectionKey, name]));
}

export async function listDocuments(
  sql: Sql,
  collectionKey: string,
  afterName: string,
  limit: number,
): Promise<DocumentRow[]> {
  const versions = await sql.query<DocumentVersion>(
    `${VERSIONS} where collection_key = $1 and name > $2 and ${IS_SHOWN} order by name limit 2 * $3`,
    [collectionKey, afterName, limit],
  );
  // A document's versions are next to each other, and there are at most two.
  return versions
    .flatMap(({ name }, at) => (name === versions[at - 1]?.name ? [] : toDocument(name, versions.slice(at, at + 2))))
    .slice(0, limit);
}

/** Drops a collection's uploads that began before this time and never ended. */
export async function dropStalledUploads(tx: Sql, collectionKey: string, before: Instant): Promise<void> {
  await tx.query(
    "update document_versions set state = 'dropped' where collection_key = $1 and state = 'uploading' and uploaded_at <= $2",
    [collectionKey, before],
  );
}

export async function deleteDocumentVersion(tx: Sql, key: string): Promise<void> {
  await tx.query('delete from document_versions where key = $1', [key]);
}

/** Stores a part of a file, and tells whether its upload still stands. */
export async function insertUploadPart(sql: Sql, key: string, number: number, bytes: Uint8Array): Promise<boolean> {
  const rows = await sql.query(
    `insert into upload_parts select key, $2, $3
     from (select key from document_versions where key = $1 and state = 'uploading' for key share) v returning 1`,
    [key, number, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)],
  );
  return rows.length > 0;
}

export async function findUploadPart(sql: Sql, key: string, number: number): Promise<Uint8Array | undefined> {
  const text = 'select bytes from upload_parts where version_key = $1 and number = $2';
  return (await sql.query<{ bytes: Uint8Array }>(text, [key, number]))[0]?.bytes;
}

export async function deleteUploadParts(tx: Sql, key: string): Promise<void> {
  await tx.query('delete from upload_parts where version_key = $1', [key]);
}
