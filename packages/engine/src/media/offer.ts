// Works out what a reply may send besides text, before the model writes it.
import { type Scene, type Sendable, SHOWN_DESCRIPTION } from '@kith/brain';
import type { BubbleMedia, PictureRequest, Turn } from '@kith/core';
import { indexTerms } from '@kith/memory';
import { DEFAULT_VOICE } from '@kith/models';
import * as store from '@kith/store';
import { mediaToday } from '../conversation/state/media.ts';
import type { Note } from '../conversation/trace.ts';
import type { Engine } from '../engine.ts';
import { isOn } from '../models/call.ts';

type Kind = BubbleMedia['kind'];

export interface MediaOffer extends Sendable {
  voiceName: string;
  pictures: (Sendable['pictures'][number] & { request: PictureRequest })[];
}

/** A prompt lists this many pictures of a gallery. They are ranked by this many characters of the new messages. */
const MOST_OFFERED = 12;
const RANKED_BY = 1000;

/** The name of a picture that was drawn for a stale draft. No name in a gallery has a space. */
const JUST_MADE = 'just made';

/** Gives the trace's entry for a voice note or a picture that a reply goes without. */
export const withheld = (kind: Kind, why: string, more: object = {}): Note => ({
  name: 'turn.media.withheld',
  data: { kind, why, ...more },
});

function allowedKinds({ media: { voice, pictures } }: store.ChatPersona): Kind[] {
  const sources = pictures === true ? (['gallery', 'drawn'] as const) : pictures ? [pictures] : [];
  return voice ? ['voice', ...sources] : [...sources];
}

/** Says why a kind that the persona's `media` allows cannot be sent in this reply, or gives null if it can. */
function obstacle(engine: Engine, snapshot: store.Snapshot, turn: Turn, scene: Scene, kind: Kind): string | null {
  const { voiceNotesPerDay: voice, drawnPicturesPerDay: drawn, galleryPicturesPerDay: gallery } = engine.config;
  const asker = { engine, persona: snapshot.persona };
  if (kind !== 'gallery' && !isOn(asker, kind === 'voice' ? 'speech' : 'image')) return 'no_model';
  if (scene.crisis || scene.room?.atRisk.length) return 'crisis';
  if (kind !== 'voice' && turn.progress.noPicture) return 'failed_before';
  if (kind === 'drawn' && scene.user.minor && !isOn(asker, 'safety')) return 'minor_without_safety_model';
  const today = mediaToday(snapshot.participants.persona, scene.now)[kind] ?? 0;
  return today >= { voice, drawn, gallery }[kind] ? 'cap' : null;
}

/**
 * Picks the pictures whose words the new messages have most of. One that the chat has had is offered only if it fits better
 * than every other, or if no other is left.
 */
function likeliest(
  gallery: store.GalleryRow[],
  sent: string[],
  { pending, persona, now }: Scene,
): MediaOffer['pictures'] {
  const termsOf = (text: string): Set<number> => new Set(indexTerms(text, now, persona));
  const asked = termsOf(pending.reduce((all, { text }) => `${all} ${text}`.slice(-RANKED_BY), ''));
  const scored = gallery.map((picture) => {
    const terms = termsOf(`${picture.name.replace(/[_.-]/g, ' ')} ${picture.description.slice(0, SHOWN_DESCRIPTION)}`);
    return { picture, score: [...terms].filter((term) => asked.has(term)).length, age: sent.indexOf(picture.fileId) };
  });
  const bestUnsent = Math.max(...scored.flatMap(({ score, age }) => (age < 0 ? score : [])));
  return scored
    .filter(({ score, age }) => age < 0 || score > bestUnsent)
    .sort((a, b) => b.score - a.score || a.age - b.age)
    .slice(0, MOST_OFFERED)
    .map(({ picture: { name, description, fileId, mediaType, size }, age }) => ({
      name,
      description,
      ...(age >= 0 && { sentBefore: true }),
      request: { kind: 'gallery', description, file: { fileId, mediaType, size } },
    }));
}

/** Offers the picture that was drawn for a stale draft, so that the next one need not pay for another. */
function justMade({ progress }: Turn, { user }: Scene): MediaOffer['pictures'] {
  const request = progress.spare?.findLast((media) => media.kind === 'drawn');
  if (!request || progress.noPicture || (user.minor && !request.forMinors)) return [];
  return [{ name: JUST_MADE, description: request.description, request }];
}

/**
 * Gives what a reply may send, and adds to `notes` why it may not send the rest of what its persona allows. It gives
 * undefined if there is nothing to tell the model. Only a gallery takes a query.
 */
export async function mediaOffer(
  engine: Engine,
  snapshot: store.Snapshot,
  turn: Turn,
  scene: Scene,
  notes: Note[],
): Promise<MediaOffer | undefined> {
  const { persona, participants } = snapshot;
  const obstacles = new Map(allowedKinds(persona).map((kind) => [kind, obstacle(engine, snapshot, turn, scene, kind)]));
  for (const [kind, why] of obstacles) if (why) notes.push(withheld(kind, why));
  if ([...obstacles.values()].every((why) => why === 'no_model' || why === 'crisis')) return undefined;

  const may = (kind: Kind): boolean => obstacles.get(kind) === null;
  const isHeld = (kind: Kind): boolean => obstacles.has(kind) && !may(kind) && obstacles.get(kind) !== 'no_model';
  const gallery = may('gallery') ? await store.listGallery(engine.db, persona.key) : [];
  const ofGallery = likeliest(gallery, participants.persona.sentMedia.pictures ?? [], scene);
  const pictures = [...(obstacles.has('drawn') ? justMade(turn, scene) : []), ...ofGallery];
  const notNow: Sendable['notNow'] = isHeld('voice') ? ['a voice note'] : [];
  if (pictures.length > 0 && isHeld('drawn')) notNow.push('a new picture');
  if (pictures.length === 0 && !may('drawn') && (isHeld('drawn') || isHeld('gallery'))) notNow.push('a picture');
  const { voice } = persona.media;
  const voiceName = typeof voice === 'string' ? voice : DEFAULT_VOICE;
  return { voice: may('voice'), voiceName, draws: may('drawn'), pictures, notNow };
}

export function withoutPictures(offer: MediaOffer): MediaOffer {
  const notNow = offer.notNow.filter((what) => what === 'a voice note');
  return { ...offer, draws: false, pictures: [], notNow: [...notNow, 'a picture'] };
}
