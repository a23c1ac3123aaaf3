// The rules for the files that users and personas send.
import { isDeepStrictEqual } from 'node:util';
import { voiceNote } from '@kith/testkit';
import type { Evidence } from '../evidence.ts';
import { drawing, sha256 } from '../media.ts';
import { bubblesOf, dataOf, deletedIn, groupBy } from './events.ts';

interface SentFile {
  id: string;
  messageId: string;
  sha256: string;
}

/** Lists each file that was uploaded or sent. The bytes of a persona's file follow from its bubble's text. */
function filesIn({ accepted, delivered }: Evidence): SentFile[] {
  return [
    ...accepted.flatMap(({ id, file }) => (file ? { ...file, messageId: id } : [])),
    ...bubblesOf(delivered).flatMap(({ messageId, text, attachments = [] }) =>
      attachments.map(({ fileId = '', type, description = '' }) => ({
        id: fileId,
        messageId,
        sha256: sha256(type === 'audio' ? voiceNote(text) : drawing(description)),
      })),
    ),
  ];
}

/** Each file has all its bytes while its message lasts, and is gone with that message. */
export function filesWhole(evidence: Evidence): string[] {
  const hashes = new Map(evidence.downloads.map(({ fileId, sha256 }) => [fileId, sha256]));
  const deleted = deletedIn(evidence.log);
  return filesIn(evidence).flatMap(({ id, messageId, sha256 }) =>
    hashes.get(id) === (deleted.has(messageId) ? null : sha256)
      ? []
      : `${id} of ${messageId} ${hashes.get(id) ? 'is changed, or outlives its message' : 'is gone'}`,
  );
}

/** Each stored message has the file that it was sent with, and no other. */
export function filesInPlace(evidence: Evidence): string[] {
  const due = groupBy(filesIn(evidence), ({ messageId }) => messageId);
  return evidence.histories.flatMap(({ messages }) =>
    messages.flatMap(({ id, attachments }) => {
      const has = attachments.map(({ fileId }) => fileId);
      return isDeepStrictEqual(has, due.get(id)?.map((file) => file.id) ?? []) ? [] : `${id} has the files [${has}]`;
    }),
  );
}

/** An upload is perceived once, as what it is, and is stored so. Only a failure of the model may leave it unopened. */
export function perceivedOnce({ accepted, log, histories }: Evidence): string[] {
  const told = groupBy(dataOf(log, 'message.perceived'), ({ messageId }) => messageId);
  const stored = new Map(histories.flatMap(({ messages }) => messages.map(({ id, attachments }) => [id, attachments])));
  return accepted.flatMap(({ id, file, isDeleted }) => {
    const events = told.get(id) ?? [];
    if (events.length !== (file && !isDeleted ? 1 : 0)) return `${id} was perceived ${events.length} times`;
    const attachments = events[0]?.attachments;
    if (!attachments) return [];
    if (!isDeepStrictEqual(attachments, stored.get(id))) return `${id} is not stored as it was perceived`;
    const { description, failure = '' } = attachments[0] ?? {};
    const isRight = description?.startsWith(`${file?.shows} take `) || failure.includes('model failed');
    return isRight ? [] : `${id} was perceived as "${description ?? failure}"`;
  });
}
