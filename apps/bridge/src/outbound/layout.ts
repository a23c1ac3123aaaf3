import { type Attachment, textFor } from '@kith/contracts';
import type { Limits } from '../platform.ts';
import { split } from './split.ts';

/** One message on the platform. `instead` is the text that is sent if the file cannot be. */
export interface Part {
  text: string;
  file?: { attachment: Attachment; instead: string };
}

interface Bubble {
  text: string;
  attachments?: Attachment[] | undefined;
  aiGenerated: boolean;
}

/** Splits a text into messages that each begin with `prefix`. One without it could pose as another speaker's. */
export const splitAfter = (prefix: string, text: string, max: number): string[] =>
  split(text, max - prefix.length).map((part) => prefix + part);

/**
 * Lays a bubble out as messages: one for each file, and then its text. A text that fits is the last file's caption,
 * and one that only stands for the files is left out. `prefix` goes before each message.
 */
export function layOut({ text, attachments = [], aiGenerated }: Bubble, prefix: string, limits: Limits): Part[] {
  const { textLength, captionLength } = limits;
  const files = attachments.filter(({ fileId }) => fileId);
  const isSpoken = aiGenerated && files[0]?.type === 'audio' && (prefix + text).length <= textLength;
  const standsIn = isSpoken || text.trim() === textFor(files);
  const isCaption = !standsIn && (prefix + text).length <= captionLength;
  const parts = files.map((attachment, at): Part => {
    const caption = isCaption && at === files.length - 1 ? text : '';
    const [instead = ''] = splitAfter(prefix, isSpoken ? text : caption || textFor([attachment]), textLength);
    return { text: (prefix + caption).trimEnd(), file: { attachment, instead } };
  });
  if (files.length > 0 && (standsIn || isCaption)) return parts;
  return [...parts, ...splitAfter(prefix, text, textLength).map((part) => ({ text: part }))];
}
