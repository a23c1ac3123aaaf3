// Small recordings, and scripts for the `transcription` and `speech` routes of the model server.
import { Raw } from './http.ts';
import type { Script } from './model-server.ts';

/** This is the first page of an Ogg Opus file, from which its type is found. */
const OPUS_PAGE = Buffer.from(
  '4f676753000200000000000000000100000000000000000000000113' + '4f707573486561640101380180bb0000000000',
  'hex',
);

/** Makes a file that passes for Ogg Opus and holds `words` as text. No player can play it. */
export const voiceNote = (words: string): Buffer => Buffer.concat([OPUS_PAGE, Buffer.from(words)]);

export const wordsIn = (note: Uint8Array): string => Buffer.from(note).subarray(OPUS_PAGE.length).toString();

/** Hears the words of a `voiceNote`, and counts the recording as `seconds` long. */
export function transcribing(seconds = 3): Script {
  return ({ files: [file] }) =>
    file
      ? new Raw(200, { text: wordsIn(file.bytes), usage: { type: 'duration', seconds } })
      : new Raw(400, { error: { message: 'The field file is required' } });
}

/** Answers with a `voiceNote` of the text. */
export function speaking(): Script {
  return ({ body }) => new Raw(200, voiceNote(String(body.input)), { 'content-type': 'audio/opus' });
}
