// Reads what an answer of the model wants to send besides its texts.
import { clipped, type Reply, type Scene } from '@kith/brain';
import { cleanText, LIMITS } from '@kith/contracts';
import { type DraftMedia, foldName, type PictureRequest } from '@kith/core';
import type { Note } from '../conversation/trace.ts';
import { type MediaOffer, withheld } from './offer.ts';

/** A voice note has at most this many characters, which take over a minute to say. */
const LONGEST_VOICE_NOTE = 1000;

interface Found {
  notes: Note[];
  crisis: boolean;
}

/** Gives the words of texts that are said aloud. Narration between asterisks and emoji are not. */
export const spokenWords = (texts: string[]): string =>
  texts
    .map((text) => text.replace(/\*[^*]*\*|\p{Extended_Pictographic}|\p{Emoji_Modifier}|\u200d|\ufe0f/gu, '').trim())
    .filter((text) => /[\p{L}\p{N}]/u.test(text))
    .join('\n');

function voiceIn({ voiceNote }: Reply, texts: string[], offer: MediaOffer, found: Found): string | undefined {
  if (!voiceNote || texts.length === 0) return undefined;
  const { length } = spokenWords(texts);
  const why = found.crisis ? 'crisis' : length === 0 ? 'no_words' : length > LONGEST_VOICE_NOTE ? 'too_long' : null;
  if (why) found.notes.push(withheld('voice', why));
  return why ? undefined : offer.voiceName;
}

/** Gives null for a name that was not offered. A picture that exists wins over a new one, which costs money. */
function pictureIn({ sendPicture, drawPicture }: Reply, offer: MediaOffer, { user }: Scene): PictureRequest | null {
  const named =
    offer.pictures.find(({ name }) => name === sendPicture) ??
    offer.pictures.find(({ name }) => foldName(name) === foldName(sendPicture?.trim() ?? ''));
  if (named) return named.request;
  const description = clipped(
    cleanText(drawPicture ?? '')
      .replace(/\s+/g, ' ')
      .trim(),
    LIMITS.label,
  );
  return description ? { kind: 'drawn', description, forMinors: user.minor } : null;
}

/** Gives an answer's media, or null if it has a picture that cannot be sent. Its texts may speak of that, so they must not go out. */
export function mediaIn(
  answer: Reply,
  texts: string[],
  scene: Scene & { sendable?: MediaOffer | undefined },
  found: Found,
): DraftMedia | null {
  const offer = scene.sendable;
  if (!offer) return {};
  if (!answer.sendPicture && !answer.drawPicture) return { voice: voiceIn(answer, texts, offer, found) };
  const picture = pictureIn(answer, offer, scene);
  if (picture && !found.crisis) return { picture, voice: voiceIn(answer, texts, offer, found) };
  found.notes.push(withheld(picture?.kind ?? 'gallery', found.crisis ? 'crisis' : 'unknown_name'));
  return null;
}
