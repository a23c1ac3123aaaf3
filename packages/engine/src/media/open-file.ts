// Turns a user's file into text: a picture's description, a recording's transcript, or a document's contents.
import { picturePrompt } from '@kith/brain';
import { type Attachment, cleanText, DOCUMENT_EXTENSIONS, LIMITS, type Purpose } from '@kith/contracts';
import { type FileKind, fileKindOf } from '@kith/core';
import { DocumentError, type DocumentPassage, readDocument } from '@kith/documents';
import type { Media } from '@kith/models';
import { UNKNOWN_TYPE } from '../files/media-type.ts';
import { readFile } from '../files/read.ts';
import { type Asker, isOn, type Metered } from '../models/call.ts';
import { describePicture, transcribe } from '../models/media.ts';
import { withRoomFor } from './open-at-once.ts';
import { scaleDown } from './scale-down.ts';
import { Unreadable } from './unreadable.ts';

export interface Opened {
  /** The whole text, which may be longer than a description. */
  text: string;
  metered?: Metered;
}

/** A recording up to this size, some minutes of speech, is heard even if a budget is spent, since it may be a crisis. */
const ALWAYS_HEARD_BYTES = 1_048_576;

async function see(asker: Asker, file: Media): Promise<Opened> {
  return describePicture(asker, await scaleDown(file), picturePrompt(asker.persona.locale));
}

function hear(asker: Asker, file: Media): Promise<Opened> {
  return transcribe({ ...asker, isForSafety: file.bytes.length <= ALWAYS_HEARD_BYTES }, file);
}

/** Joins a document's passages under their headings, and stops once there are more than a description holds. */
function textOf(passages: DocumentPassage[]): string {
  let whole = '';
  for (const [index, { heading, text }] of passages.entries()) {
    if (whole.length > LIMITS.text) break;
    whole += `${heading && heading !== passages[index - 1]?.heading ? `${heading}\n` : ''}${text}\n\n`;
  }
  return whole;
}

/** A collection refuses most such files by their names, and takes JSON for lore. In a chat they are only text. */
const PLAIN_TEXT = /^(text\/(?!html|markdown)|application\/json)/;

async function read({ signal }: Asker, { bytes, mediaType }: Media, name: string): Promise<Opened> {
  try {
    const { passages, warnings } = await readDocument(PLAIN_TEXT.test(mediaType) ? 'plain.txt' : name, bytes, signal);
    return { text: cleanText([...warnings.map((warning) => `[${warning}]`), textOf(passages)].join('\n')).trim() };
  } catch (error) {
    throw error instanceof DocumentError ? new Unreadable(error.message) : error;
  }
}

const OPENERS: Record<FileKind, { purpose?: Purpose; open: typeof read }> = {
  picture: { purpose: 'vision', open: see },
  recording: { purpose: 'transcription', open: hear },
  document: { open: read },
};

const DOCUMENT_TYPES = /^text\/|^application\/(pdf|json|rtf|x-cfb)$|wordprocessingml/;

/** A few stray bytes hide a document's type, so a file of no known type is tried if it has a document's name. */
function isDocument({ mediaType = '', name }: Attachment): boolean {
  if (mediaType !== UNKNOWN_TYPE) return DOCUMENT_TYPES.test(mediaType);
  return DOCUMENT_EXTENSIONS.some((extension) => name?.toLowerCase().endsWith(extension));
}

/** Gives undefined if no model is set for the file's kind. Throws `Unreadable`, or whatever a model's call throws. */
export async function openFile(asker: Asker, attachment: Attachment): Promise<Opened | undefined> {
  const { fileId = '', mediaType = '', size = 0, name } = attachment;
  const kind = fileKindOf(attachment);
  const { purpose, open } = OPENERS[kind];
  if (purpose && !isOn(asker, purpose)) return undefined;
  if (kind === 'document' && !isDocument(attachment))
    throw new Unreadable(`Kith does not open files of the type ${mediaType}.`);
  return withRoomFor(asker.engine, kind, size, async () => {
    const { bytes } = await readFile(asker.engine, fileId);
    return open(asker, { bytes, mediaType }, name ?? '');
  });
}
