// What sending a bubble does with its voice note or picture.
import type { Attachment } from '@kith/contracts';
import type { BubbleMedia } from '@kith/core';
import * as store from '@kith/store';
import type { LockedConversation } from '../conversation/lock.ts';
import { countGalleryPicture } from '../conversation/state/media.ts';

/** Gives the attachments of a bubble that is being sent. A voice note needs no description, since its text has its words. */
export function attachMedia(locked: LockedConversation, media: BubbleMedia | undefined): Attachment[] {
  if (!media?.file) return [];
  const { fileId, mediaType, size } = media.file;
  if (media.kind === 'gallery') countGalleryPicture(locked, fileId);
  const kind = media.kind === 'voice' ? { type: 'audio' } : { type: 'image', description: media.description };
  return [{ ...kind, fileId, mediaType, size, name: null }];
}

/** Tells whether the next bubble's picture has left the gallery, or its file has expired. Plain text takes no query. */
export async function hasLostItsFile({ tx, turn }: LockedConversation): Promise<boolean> {
  const media = turn?.progress.bubbles[turn.progress.sent]?.media;
  if (!media?.file) return false;
  const { fileId } = media.file;
  return !(await (media.kind === 'gallery' ? store.isInGallery(tx, fileId) : store.findFile(tx, fileId)));
}
