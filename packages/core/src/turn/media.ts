// A reply's voice note and picture. Their files are made before any bubble goes out, so that no text speaks of a picture
// that never comes.
import { pictureText } from '@kith/contracts';
import { recordingDelayMs, typingDelayMs } from '../timing.ts';
import { addEffect, type Change } from './change.ts';
import type { TurnInput } from './transition.ts';
import type { Bubble, BubbleMedia, DraftMedia, Turn } from './types.ts';

/** Lists the media of a turn's draft that have no file yet. */
export const unmadeMedia = ({ progress }: Turn): BubbleMedia[] =>
  progress.bubbles.flatMap(({ media }) => (media && !media.file ? media : []));

export const isDrawing = (turn: Turn): boolean => unmadeMedia(turn).some(({ kind }) => kind === 'drawn');

/** Names what a file was made from, so that a later draft that asks for the same gets that file. */
const sourceOf = ({ file: _file, ...source }: BubbleMedia): string =>
  JSON.stringify(source, Object.keys(source).sort());

/** Makes a draft's bubbles: its picture first, and then its texts, or one voice note of them all. */
export function bubblesOf({ at }: Change, turn: Turn, texts: string[], { picture, voice }: DraftMedia): Bubble[] {
  const tempo = { pace: turn.progress.urgent ? 'instant' : at.pace, speed: at.speed } as const;
  const withSpare = (media: BubbleMedia): BubbleMedia =>
    turn.progress.spare?.find((spare) => sourceOf(spare) === sourceOf(media)) ?? media;
  const bubbles: Bubble[] = [];
  if (picture) {
    const typingMs = typingDelayMs('', tempo, at.random);
    bubbles.push({ text: pictureText(picture.description), typingMs, media: withSpare(picture) });
  }
  if (voice === undefined || texts.length === 0)
    return [...bubbles, ...texts.map((text) => ({ text, typingMs: typingDelayMs(text, tempo, at.random) }))];
  const text = texts.join('\n');
  const media = withSpare({ kind: 'voice', voice, texts });
  return [...bubbles, { text, typingMs: recordingDelayMs(text, tempo, at.random), media }];
}

/** Lists the files that a turn has made and not sent. A gallery's file is not the turn's own. */
export function madeMedia({ progress: { bubbles, sent, spare = [] } }: Turn): BubbleMedia[] {
  return [
    ...bubbles.slice(sent).flatMap(({ media }) => (media?.file && media.kind !== 'gallery' ? media : [])),
    ...spare,
  ];
}

/**
 * These inputs can only put a draft off. Any other may mean that something which the draft knew has been taken back.
 */
const KEEPS_SPARES: TurnInput['type'][] = [
  ...(['message', 'wake', 'recalled', 'skipped', 'reviewed', 'rendered'] as const),
  ...(['defer', 'overBudget', 'acted', 'returned', 'newPayer', 'perceiving', 'perceived'] as const),
];

/**
 * Settles the files of a draft that a transition has dropped. They are kept for the next draft if the old one only went
 * stale, and are deleted otherwise. `made` has those that the turn had before, or has just been given.
 */
export function settleMedia(change: Change, turn: Turn, made: BubbleMedia[], { type }: TurnInput): void {
  if (made.length === 0) return;
  const { bubbles, urgent } = turn.progress;
  const said = change.effects.flatMap((effect) => (effect.type === 'say' ? effect : []));
  const used = new Set([...bubbles, ...said].map(({ media }) => media?.file?.fileId));
  const dropped = made.filter(({ file }) => !used.has(file?.fileId));
  const keeps = turn.isOpen && !urgent && (type === 'drafted' ? bubbles.length === 0 : KEEPS_SPARES.includes(type));
  turn.progress.spare = keeps ? dropped : [];
  const fileIds = dropped.flatMap(({ file }) => file?.fileId ?? []);
  if (!keeps && fileIds.length > 0) addEffect(change, turn, { type: 'discard', fileIds });
}
