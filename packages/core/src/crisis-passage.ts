import { crisisLanguage } from './crisis.ts';

/**
 * Cuts a text that signals a crisis to `max` characters, around the first place that does. It halves the text again and
 * again, so it costs about as much as one check of the whole. If the signs lie too far apart, it gives the text's end.
 */
export function crisisPassage(text: string, max: number): string {
  if (text.length <= max) return text;
  const room = max - '……'.length;
  let [start, end] = [0, text.length];
  while (end - start > room) {
    // The halves overlap, so that a phrase in the middle is whole in one of them.
    const half = Math.max(room, Math.ceil((end - start + room / 2) / 2));
    if (crisisLanguage(text.slice(start, start + half))) end = start + half;
    else start = end - half;
  }
  const passage = text.slice(start, end).replace(/^\p{Cs}|\p{Cs}$/gu, '');
  return `${start > 0 ? '…' : ''}${passage}${end < text.length ? '…' : ''}`;
}
