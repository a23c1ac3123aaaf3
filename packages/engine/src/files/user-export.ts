import { type ExportedFile, iso } from '@kith/contracts';
import * as store from '@kith/store';

export async function exportFilesOf(sql: store.Sql, userId: string): Promise<ExportedFile[]> {
  return (await store.filesOfUser(sql, userId)).map(({ id, mediaType, size, name, createdAt }) => ({
    id,
    mediaType,
    size,
    name,
    createdAt: iso(createdAt),
    path: `/v1/files/${id}`,
  }));
}
