import { type Instant, iso, LIMITS } from '@kith/contracts';
import type { Sql } from '@kith/store';

function objectIn(json: string): object | null {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === 'object' && !Array.isArray(value) ? value : null;
  } catch {
    return null;
  }
}

/**
 * Adds fields to a fact's metadata, for IdentityDB's clients to read. Such a client may have stored anything there, so
 * metadata that is no small JSON object is left as it is.
 */
export async function addMetadata(tx: Sql, id: string, fields: object, now: Instant): Promise<void> {
  const [row] = await tx.query<{ metadata: string }>(
    "select coalesce(metadata, '{}') as metadata from facts where id = $1 and coalesce(octet_length(metadata), 0) <= $2",
    [id, LIMITS.metadataBytes],
  );
  const known = row && objectIn(row.metadata);
  if (!known) return;
  const metadata = JSON.stringify({ ...known, ...fields });
  await tx.query('update facts set metadata = $2, updated_at = $3 where id = $1', [id, metadata, iso(now)]);
}
