// Who may use a file. Whoever may not is told that it does not exist.
import type { Caller } from '@kith/contracts';
import * as store from '@kith/store';

export const uploaderOf = ({ role, keyId }: Caller): string => (role === 'user' ? `token of ${keyId}` : keyId);

/** An admin of all personas reaches every file, since it may export every user. */
const reachesAll = ({ role, visibility }: Caller): boolean => role === 'admin' && !visibility.personaIds;

/** Tokens that one key made for one user are one uploader, so that a token can be renewed. */
const isUploader = (caller: Caller, file: store.FileRow): boolean =>
  file.uploader === uploaderOf(caller) && (caller.visibility.userId ?? file.userId) === file.userId;

/** A file is for those who may read a message that has it. Until one has, it is for its uploader. */
export async function mayRead(sql: store.Sql, caller: Caller, file: store.FileRow): Promise<boolean> {
  if (reachesAll(caller) || (await store.isFileInView(sql, file.id, caller.visibility))) return true;
  return isUploader(caller, file) && (await store.unusedFiles(sql, [file.id])).length > 0;
}

/** Only its uploader may attach a file, and only while it may read it. With no caller, Kith itself attaches it. */
export async function mayAttach(sql: store.Sql, caller: Caller | undefined, file: store.FileRow): Promise<boolean> {
  return !caller || reachesAll(caller) || (isUploader(caller, file) && mayRead(sql, caller, file));
}
