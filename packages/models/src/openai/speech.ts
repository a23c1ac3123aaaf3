import type { OpenAI } from 'openai';
import type { SpeechAdapter } from '../adapters.ts';
import { ModelError } from '../errors.ts';
import type { Connection } from '../http/connection.ts';
import { Rejection } from '../http/failures.ts';
import { estimateTokens } from '../text.ts';

/** Messengers play Ogg Opus as a voice note, so it comes first. A server that lacks a format is asked for the next. */
const FORMATS = ['opus', 'mp3', 'wav'] as const;

const NAMES_THE_FORMAT = /format|opus|mp3/i;

/** OpenAI has this voice, and most servers that imitate its API take the name. */
export const DEFAULT_VOICE = 'alloy';

type Recorder = (request: Parameters<SpeechAdapter['speak']>[0]) => Promise<Uint8Array>;

function openAiRecorder({ server: { model }, callForBytes }: Connection<OpenAI>): Recorder {
  let known = 0;
  return async ({ text: input, voice, signal }) => {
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
  };
}

/** Piper has a request of its own, and answers with a WAV file. */
function piperRecorder({ callForBytes }: Connection<OpenAI>): Recorder {
  return ({ text, voice, signal }) =>
    callForBytes((client, options) => client.post(client.baseURL, { body: { text, voice }, ...options }), signal);
}

/** Creates an adapter for OpenAI's `/audio/speech`, or for Piper if `url` is the address of its `/synthesize`. */
export function speechAdapter(connection: Connection<OpenAI>, url: string): SpeechAdapter {
  const { model } = connection.server;
  const record = (/\/synthesize\/?$/.test(new URL(url).pathname) ? piperRecorder : openAiRecorder)(connection);
  return {
    model,
    async speak(request) {
      const { text } = request;
      const bytes = await record(request);
      const usage = { inputTokens: estimateTokens(text), outputTokens: 0, characters: text.length };
      const { fileTypeFromBuffer } = await import('file-type');
      const [mediaType] = (await fileTypeFromBuffer(bytes))?.mime.split(';') ?? [];
      if (!mediaType?.startsWith('audio/'))
        throw new ModelError('model_invalid_output', `${model} did not answer with an audio file.`);
      return { bytes, mediaType, usage };
    },
  };
}
