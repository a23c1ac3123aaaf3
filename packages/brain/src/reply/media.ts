// What a reply's prompt and answer have of voice notes and pictures.
import { standsForFiles } from '@kith/contracts';
import { z } from 'zod';
import { flag } from '../loose.ts';
import { clipped } from '../quoting.ts';
import type { Line, Scene } from '../scene.ts';
import type { ExtraField } from './extras.ts';

export interface MediaAnswers {
  voiceNote?: boolean | null;
  sendPicture?: string | null;
  drawPicture?: string | null;
}

/** A small model that means null often writes a word for it. */
const textOrNull = z
  .preprocess(
    (value) => (typeof value === 'string' && /^\s*(null|none|no|false|n\/a|)\s*$/i.test(value) ? null : value),
    z.string().nullable(),
  )
  .catch(null);

export const MEDIA_FIELDS: ExtraField[] = [
  {
    name: 'voiceNote',
    schema: flag.nullable().describe('True only to speak your texts as a voice note.'),
    isOn: ({ sendable }) => sendable?.voice === true,
    rules: () =>
      '- "voiceNote" is null unless you speak your texts aloud, as one voice note. Then it is true, and the texts are your very words. Do so when asked to, and otherwise seldom.',
  },
  {
    name: 'sendPicture',
    schema: textOrNull.describe('Only to send one of your pictures: its name.'),
    isOn: ({ sendable }) => (sendable?.pictures.length ?? 0) > 0,
    rules: () =>
      '- "sendPicture" is null unless you send one of "yourPictures". Then it is that one\'s name, and it arrives just before your texts. Send one only where it fits, and never say that you send a picture while you send none.',
  },
  {
    name: 'drawPicture',
    schema: textOrNull.describe('Only to send a new picture: what it shows.'),
    isOn: ({ sendable }) => sendable?.draws === true,
    rules: () =>
      '- "drawPicture" is null unless you send a new picture, such as a photo that you take now. Then it says what that shows, in one sentence in the language of the chat, with your name if you are in it. It arrives just before your texts. Do so when asked to, and otherwise seldom, and never say that you send a picture while you send none.',
  },
];

/** A prompt has this many characters of a picture's description. */
export const SHOWN_DESCRIPTION = 160;

/** Gives the situation's sections on media. */
export function mediaFields({ sendable }: Scene): object {
  const { pictures = [], notNow = [] } = sendable ?? {};
  const shown = pictures.map(({ name, description, sentBefore }) => ({
    name,
    shows: clipped(description, SHOWN_DESCRIPTION),
    sentBefore,
  }));
  return {
    yourPictures: shown.length > 0 ? shown : undefined,
    youCannotSendThisTimeSoDoNotSayThatYouDo: notNow.length > 0 ? notNow : undefined,
  };
}

/**
 * Parts one of the persona's own lines into what it wrote and what it attached. The text that stands for a picture is left
 * out, since a model that finds it among its own texts writes such a text in place of sending a picture.
 */
export function ownLineOf({ text, attachments }: Line): { wrote?: string; attached?: object } {
  const [first] = attachments;
  if (!first) return { wrote: text };
  const attached = { youSent: attachments.map(({ type, description }) => ({ type, description })) };
  if (standsForFiles(text)) return { attached };
  const isSpoken = attachments.length === 1 && first.type === 'audio' && !first.description;
  return { wrote: text, attached: isSpoken ? { youSentThatAs: 'a voice note' } : attached };
}
