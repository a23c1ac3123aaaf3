// A message that is only files still has a text, for receivers that cannot show them. It has no word of any one language.

import type { Attachment } from './files.ts';
import { LIMITS } from './limits.ts';

export const pictureText = (description: string): string => `📷 ${description}`;

/** Gives a line for each attachment. Together they fit a message. */
export function textFor(attachments: Attachment[]): string {
  const most = LIMITS.text / LIMITS.attachments - 3;
  const lineOf = ({ type, description, name }: Attachment): string => {
    const label = [...(description?.trim() || name || type)].slice(0, most).join('');
    return type === 'image' ? pictureText(label) : `📎 ${label}`;
  };
  return attachments.map(lineOf).join('\n');
}

export const standsForFiles = (text: string): boolean => /^[📷📎] /u.test(text);
