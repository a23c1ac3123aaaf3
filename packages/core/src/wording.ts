import type { Attachment } from '@kith/contracts';

/** Returns all that a message says: its text, and what its attachments show. */
export function wholeText({ text, attachments = [] }: { text: string; attachments?: Attachment[] }): string {
  return [text, ...attachments.flatMap(({ description }) => description ?? [])].join('\n');
}
