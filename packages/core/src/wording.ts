import type { Attachment } from '@kith/contracts';

/** How Kith opens a file. Browsers record sound into containers that count as video, so a video is listened to. */
export type FileKind = 'picture' | 'recording' | 'document';

export function fileKindOf({ mediaType = '' }: Pick<Attachment, 'mediaType'>): FileKind {
  if (mediaType.startsWith('image/')) return 'picture';
  return /^(audio|video)\//.test(mediaType) ? 'recording' : 'document';
}

export const isBeingPerceived = ({ attachments }: { attachments: Attachment[] }): boolean =>
  attachments.some(({ perception }) => perception === 'pending');

const isTranscript = (attachment: Attachment): boolean =>
  attachment.perception === 'done' && fileKindOf(attachment) === 'recording';

/**
 * Gives an attachment's description. What Kith saw in a picture or read in a document gets a label, so that it does not
 * pass for its sender's words. The store's `WHOLE_TEXT` adds the same.
 */
export function labelledDescription(attachment: Attachment): string | undefined {
  const { perception, description } = attachment;
  if (perception !== 'done' || isTranscript(attachment)) return description;
  return `[In a ${fileKindOf(attachment)} that was sent] ${description}`;
}

/** Returns all that a message says: its text, and what its attachments show. */
export function wholeText({ text, attachments = [] }: { text: string; attachments?: Attachment[] }): string {
  if (attachments.length === 0) return text;
  return [text, ...attachments.flatMap((attachment) => labelledDescription(attachment) ?? [])].join('\n');
}

/** Gives a message as if its voice notes had been typed: their transcripts leave the attachments and join the text. */
export function asTyped<Message extends { text: string; attachments: Attachment[] }>(message: Message): Message {
  const { text, attachments } = message;
  const spoken = attachments.filter(isTranscript);
  if (spoken.length === 0) return message;
  return {
    ...message,
    text: [text, ...spoken.map(({ description }) => description)].filter(Boolean).join('\n'),
    attachments: attachments.filter((attachment) => !spoken.includes(attachment)),
  };
}
