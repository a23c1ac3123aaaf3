import type { OpenAI } from 'openai';
import type { SpeechAdapter } from '../adapters.ts';
import { ModelError } from '../errors.ts';
import type { Connection } from '../http/connection.ts';
import { Rejection } from '../http/failures.ts';
import { estimateTokens } from '../text.ts';

/** Messengers play Ogg Opus as a voice note, so it comes first. A server that lacks a format is asked for the next. */
const FORMATS = ['opus', 'mp3', 'wav'] as const;

const NAMES_THE_FORMAT = /format|opus|mp3/i;

export function speechAdapter({ server, callForBytes }: Connection<OpenAI>): SpeechAdapter {
  const { model } = server;
  let known = 0;

  async function record(input: string, voice: string, signal: AbortSignal | undefined): Promise<Uint8Array> {
    for (let at = known; ; at++) {
      const body = { model, input, voice, response_format: FORMATS[at] };
      try {
        const bytes = await callForBytes((client, options) => client.audio.speech.create(body, options), signal);
        known = at;
        return bytes;
      } catch (error) {
        if (!(error instanceof Rejection && error.says(NAMES_THE_FORMAT) && FORMATS[at + 1])) throw error;
      }
    }
  }

  return {
    model,
    async speak({ text, voice, signal }) {
      const bytes = await record(text, voice, signal);
      const usage = { inputTokens: estimateTokens(text), outputTokens: 0, characters: text.length };
      const { fileTypeFromBuffer } = await import('file-type');
      const [mediaType] = (await fileTypeFromBuffer(bytes))?.mime.split(';') ?? [];
      if (!mediaType?.startsWith('audio/'))
        throw new ModelError('model_invalid_output', `${model} did not answer with an audio file.`);
      return { bytes, mediaType, usage };
    },
  };
}
