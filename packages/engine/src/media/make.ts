// Makes the file of a voice note or a drawn picture. All of it runs with no lock.
import { type Character, type Drawing, drawingPrompt, pictureTask } from '@kith/brain';
import { SECOND } from '@kith/contracts';
import { type BubbleMedia, readPicture } from '@kith/core';
import { type Media, ModelError } from '@kith/models';
import type { Note } from '../conversation/trace.ts';
import { storeBytes } from '../files/upload.ts';
import { ask, type Call } from '../models/ask.ts';
import { type Asker, isOn } from '../models/call.ts';
import { reasonOf, within } from '../models/deadline.ts';
import { askAboutPicture, speak } from '../models/media.ts';
import { drawImage } from '../persona/portrait.ts';
import type { Veto } from '../safety/vet.ts';
import { isProblem } from '../step.ts';
import { spokenWords } from './choice.ts';
import { withheld } from './offer.ts';

/** A reply waits this long for each kind. A voice note is made while its persona has a room's floor, so it gets less there. */
const WAITS = { voice: 60 * SECOND, voiceInRoom: 15 * SECOND, drawn: 180 * SECOND };

/** What making a draft's media has cost and found. It is filled in as that goes, so that a failure loses none of it. */
export interface Making {
  notes: Note[];
  paidFor: BubbleMedia['kind'][];
  vetoes: Veto[];
}

async function record(
  asker: Asker,
  { voice, texts }: { voice: string; texts: string[] },
  making: Making,
): Promise<Uint8Array> {
  const { audio, metered } = await speak(asker, spokenWords(texts), voice);
  making.paidFor.push('voice');
  making.notes.push({ name: 'turn.media.made', data: { kind: 'voice', voice, ...metered } });
  return audio.bytes;
}

/** Notes a verdict of the `safety` model, and tells whether the picture may go on. */
function passes(
  { value, call }: { value: { send: boolean; reason: string }; call: Call },
  { notes, vetoes }: Making,
): boolean {
  notes.push({ name: 'turn.vetted', data: { ...call, ...value } });
  if (value.send) return true;
  notes.push(withheld('drawn', 'vetoed'));
  vetoes.push({
    category: 'draft_held',
    reason: `A picture was held back. ${value.reason || 'It was judged unsafe.'}`,
  });
  return false;
}

/** Shows a drawn picture to the `safety` model. If that cannot see, its check of the description is enough for adults. */
async function looksSafe(asker: Asker, drawing: Drawing, picture: Media, making: Making): Promise<boolean> {
  try {
    return passes(await askAboutPicture(asker, pictureTask, drawing, picture), making);
  } catch (error) {
    if (drawing.forMinors || !(error instanceof ModelError && error.code === 'model_bad_request')) throw error;
    making.notes.push({ name: 'turn.media.unseen', data: { detail: error.message } });
    return true;
  }
}

async function draw(asker: Asker, character: Character, drawing: Drawing, making: Making): Promise<Uint8Array | null> {
  const isVetted = isOn(asker, 'safety');
  if (isVetted && !passes(await ask(asker, pictureTask, drawing), making)) return null;
  const prompt = drawingPrompt(character, drawing);
  const { result: picture, metered } = await drawImage(asker, prompt);
  making.paidFor.push('drawn');
  making.notes.push({ name: 'turn.media.made', data: { kind: 'drawn', drawn: prompt, ...metered } });
  // This only checks the file. Its metadata stay, since they may say that a model made it.
  readPicture(picture.bytes);
  return !isVetted || (await looksSafe(asker, drawing, picture, making)) ? picture.bytes : null;
}

/** Gives the media with its stored file. After a failure or a veto it gives null, and `making` has the reason. */
export async function makeFile(
  asker: Asker,
  character: Character,
  media: BubbleMedia,
  making: Making,
): Promise<BubbleMedia | null> {
  if (media.kind === 'gallery') return media;
  try {
    const bytes = await within(
      WAITS[media.kind === 'voice' && asker.room ? 'voiceInRoom' : media.kind],
      asker.signal,
      (signal) =>
        media.kind === 'voice'
          ? record({ ...asker, signal }, media, making)
          : draw({ ...asker, signal }, character, media, making),
    );
    if (!bytes) return null;
    const { id: fileId, mediaType, size } = await storeBytes(asker.engine, bytes);
    return { ...media, file: { fileId, mediaType, size } };
  } catch (error) {
    const { why, code } = isProblem(error) ? { why: 'failed', code: error.code } : reasonOf(error);
    making.notes.push(withheld(media.kind, why, code && { code, detail: (error as Error).message }));
    return null;
  }
}
