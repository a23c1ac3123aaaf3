// Who may use a file. Whoever may not is told that it does not exist.
import type { Caller } from '@kith/contracts';
import * as store from '@kith/store';

export const uploaderOf = ({ role, keyId }: Caller): string => (role === 'user' ? `token of ${keyId}` : keyId);

/**
 * Tells whether a caller may attach a file, and read it wherever it is. A key may if it uploaded the file, and a token if
 * one that the same key made for the same user did. An admin of all personas always may, and so does Kith itself.
 */
export function isUploader(caller: Caller | undefined, file: store.FileRow): boolean {
  if (!caller || (caller.role === 'admin' && !caller.visibility.personaIds)) return true;
  return file.uploader === uploaderOf(caller) && (caller.visibility.userId ?? file.userId) === file.userId;
}

export async function mayRead(sql: store.Sql, caller: Caller, file: store.FileRow): Promise<boolean> {
  return isUploader(caller, file) || store.isFileInView(sql, file.id, caller.visibility);
}
