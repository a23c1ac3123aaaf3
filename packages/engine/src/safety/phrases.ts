import { setImmediate } from 'node:timers/promises';
import type { NewMessage } from '@kith/contracts';
import { crisisLanguage } from '@kith/core';

export type Said = Pick<NewMessage, 'text' | 'attachments'>;

/**
 * Gives the language in which a message's text or one of its attachments signals a crisis, or null. It yields to the
 * event loop between attachments, since the largest message is 21 times as long as the longest text.
 */
export async function findCrisis({ text, attachments }: Said): Promise<string | null> {
  let language = crisisLanguage(text);
  for (const { description } of attachments) {
    if (language || !description) continue;
    await setImmediate();
    language = crisisLanguage(description);
  }
  return language;
}
