// Attaching has two halves, both under the conversation's lock: `resolveAttachments` before the message is made, and
// `linkFiles` after it is stored. Neither makes a query for a message without a file.
import { type Attachment, type Caller, found, KithError, type NewAttachment, type StoredFile } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { mayAttach } from './access.ts';
import { kindOf } from './media-type.ts';
import { LEAST_BYTES, lockRoomLeft, overQuota } from './quota.ts';

interface Locked {
  engine: Engine;
  tx: store.Transaction;
}

interface Sender {
  /** Left out if Kith itself attaches the files. */
  caller: Caller | undefined;
  /** The user who writes the message. Left out for an operator's or a persona's. */
  userId?: string | undefined;
  /** The user to whom an operator writes in a direct chat, whose files may be sent back to them. */
  toUserId?: string | undefined;
}

/** A request whose attachments have been resolved. */
export type Resolved<Posted> = Omit<Posted, 'attachments'> & { attachments: Attachment[] };

export const fileIdsOf = (attachments: NewAttachment[]): string[] => [
  ...new Set(attachments.flatMap(({ fileId }) => fileId ?? [])),
];

function toAttachment({ id, mediaType, size, name }: StoredFile): Attachment {
  return { type: kindOf(mediaType), fileId: id, mediaType, size, name };
}

/** Makes a user the owner of the files that have had neither an owner nor a use, if the quota has room for them. */
async function claimFiles({ engine, tx }: Locked, files: store.FileRow[], userId: string): Promise<void> {
  const unowned = files.flatMap((file) => (file.userId === null ? file.id : []));
  const ids = unowned.length > 0 ? await store.unusedFiles(tx, unowned) : [];
  if (ids.length === 0) return;
  const needed = files.reduce((sum, { id, size }) => sum + (ids.includes(id) ? Math.max(size, LEAST_BYTES) : 0), 0);
  if (needed > (await lockRoomLeft(engine, tx, userId))) throw overQuota(engine);
  await store.giveFilesTo(tx, ids, userId);
}

/**
 * Checks and locks the files that a request names, and fills in what Kith knows of each. Work that names a file must not
 * share its transaction, since these locks would keep no other member out.
 */
export async function resolveAttachments(
  locked: Locked,
  posted: NewAttachment[],
  { caller, userId, toUserId }: Sender,
): Promise<Attachment[]> {
  const ids = fileIdsOf(posted);
  const files: store.FileRow[] = [];
  for (const file of ids.length > 0 ? await store.lockFiles(locked.tx, ids) : [])
    if (file.state === 'ready' && (await mayAttach(locked.tx, caller, file))) files.push(file);
  const attachments = posted.map(({ type, ...given }): Attachment => {
    const { fileId } = given;
    // The schema asks for a type wherever there is no file.
    if (fileId === undefined) return { type: type as string, ...given };
    const usable = files.find((each) => each.id === fileId);
    const file = found(usable, 'file', fileId);
    if (file.userId !== null && file.userId !== (userId ?? toUserId))
      throw new KithError(
        'file_of_another_user',
        `The file ${fileId} is another user's. Upload it again for this message.`,
      );
    return { ...toAttachment(file), ...given, ...(type && { type }) };
  });
  if (userId !== undefined) await claimFiles(locked, files, userId);
  return attachments;
}

/** Keeps a message's files for as long as it has them. Call it after the statement that stores the message. */
export function linkFiles({ tx }: Pick<Locked, 'tx'>, message: Pick<store.MessageRow, 'id' | 'attachments'>): void {
  const ids = fileIdsOf(message.attachments);
  if (ids.length > 0) tx.defer(store.addFileUses(tx, ids, { messageId: message.id }));
}

/** Deletes the files of messages whose rows stay, unless something else uses them. Deleting a row does this by itself. */
export function releaseFiles(sql: store.Sql, messageIds: string[]): Promise<void> {
  return store.deleteUsesByMessages(sql, messageIds);
}

/** Has a persona keep a file, past retention and whatever becomes of its messages. Gives false if the file is gone. */
export async function keepFile(sql: store.Sql, personaKey: string, fileId: string): Promise<boolean> {
  return (await store.addFileUses(sql, [fileId], { personaKey })).length > 0;
}

/** Ends a persona's keeping of files. Each is deleted once no message has it. Deleting a persona does this by itself. */
export function stopKeepingFiles(sql: store.Sql, personaKey: string, fileIds: string[]): Promise<void> {
  return store.deleteUsesByPersona(sql, personaKey, fileIds);
}
