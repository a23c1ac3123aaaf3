import type { Attachment } from '@kith/contracts';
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

/** Gives the line by which Kith names an attachment in a message that has no text of its own. */
const standInFor = ({ type, description, name }: Attachment): string =>
  `${type === 'image' ? '📷' : '📎'} ${description?.trim() || name || type}`;

/**
 * Lays a bubble out as messages: one for each file, and then its text. A text that fits is the last file's caption,
 * and one that only stands for the files is left out. `prefix` goes before the first message.
 */
export function layOut({ text, attachments = [], aiGenerated }: Bubble, prefix: string, limits: Limits): Part[] {
  const { textLength, captionLength } = limits;
  const files = attachments.filter(({ fileId }) => fileId);
  const isSpoken = aiGenerated && files[0]?.type === 'audio' && (prefix + text).length <= textLength;
  const standsIn = isSpoken || text.trim() === files.map(standInFor).join('\n');
  const isCaption = !standsIn && (prefix + text).length <= captionLength;
  const parts = files.map((attachment, at): Part => {
    const start = at === 0 ? prefix : '';
    const caption = isCaption && at === files.length - 1 ? text : '';
    const [instead = ''] = split(start + (isSpoken ? text : caption || standInFor(attachment)), textLength);
    return { text: (start + caption).trimEnd(), file: { attachment, instead } };
  });
  if (files.length > 0 && (standsIn || isCaption)) return parts;
  return [...parts, ...split((files.length > 0 ? '' : prefix) + text, textLength).map((part) => ({ text: part }))];
}
