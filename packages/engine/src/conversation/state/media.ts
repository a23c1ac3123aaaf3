// Owns `sentMedia`: how many voice notes and pictures the persona has had today, and which of its gallery it has sent.
import { DAY, type Instant, LIMITS } from '@kith/contracts';
import type { BubbleMedia } from '@kith/core';
import type * as store from '@kith/store';
import type { LockedConversation } from '../lock.ts';
import { change } from './change.ts';

const dayOf = (now: Instant): number => Math.floor(now / DAY);

export function mediaToday({ sentMedia }: store.PersonaParticipant, now: Instant): store.SentMedia['counts'] & {} {
  return (sentMedia.day === dayOf(now) && sentMedia.counts) || {};
}

/** Counts a voice note or a drawing once it is paid for, whether or not it is then sent. */
export function countMedia({ participants: { persona }, now }: LockedConversation, kind: BubbleMedia['kind']): void {
  const today = mediaToday(persona, now);
  const counts = { ...today, [kind]: (today[kind] ?? 0) + 1 };
  change(persona, { sentMedia: { ...persona.sentMedia, day: dayOf(now), counts } });
}

export function countGalleryPicture(locked: LockedConversation, fileId: string): void {
  countMedia(locked, 'gallery');
  const { persona } = locked.participants;
  const others = persona.sentMedia.pictures?.filter((other) => other !== fileId) ?? [];
  change(persona, {
    sentMedia: { ...persona.sentMedia, pictures: [...others, fileId].slice(-LIMITS.galleryPictures) },
  });
}
