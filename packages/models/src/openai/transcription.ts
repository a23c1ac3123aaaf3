import type { OpenAI } from 'openai';
import { z } from 'zod';
import type { Media, TranscriptionAdapter, Usage } from '../adapters.ts';
import { ModelError } from '../errors.ts';
import type { Connection } from '../http/connection.ts';
import { estimateTokens } from '../text.ts';

/** OpenAI finds a recording's format from the file's name, and knows only some of each format's endings. */
const ENDINGS: Record<string, string> = { mpeg: 'mp3', opus: 'ogg', wave: 'wav', 'vnd.wave': 'wav', matroska: 'webm' };

function fileNameOf(mediaType: string): string {
  const subtype = mediaType.replace(/^\w+\/(x-)?|;.*/g, '');
  return `audio.${ENDINGS[subtype] ?? subtype}`;
}

const figure = z.coerce.number().min(0).max(1e9).nullish().catch(null);

const Transcription = z.object({
  text: z.string(),
  segments: z
    .array(z.object({ text: z.string() }))
    .optional()
    .catch(undefined),
  duration: figure,
  usage: z.object({ seconds: figure, input_tokens: figure, output_tokens: figure }).nullish().catch(null),
});

/** People speak about this many characters a second. It gives the length of a recording whose server states none. */
const CHARACTERS_A_SECOND = 15;

function usageOf({ text, duration, usage }: z.output<typeof Transcription>): Usage {
  return {
    inputTokens: Math.round(usage?.input_tokens ?? 0),
    outputTokens: Math.round(usage?.output_tokens ?? estimateTokens(text)),
    seconds: usage?.seconds ?? duration ?? text.length / CHARACTERS_A_SECOND,
  };
}

/** Whisper writes these marks where nobody speaks. */
const SILENCE = /\[ ?(blank_audio|silence|no speech) ?\]|\( ?silence ?\)/gi;

function wordsIn({ text, segments = [] }: z.output<typeof Transcription>): string {
  // whisper.cpp puts a line break after each segment, also after one that ends in the middle of a word.
  const isBroken = segments.length > 0 && text === segments.map((segment) => `${segment.text}\n`).join('');
  return (isBroken ? text.replaceAll('\n', '') : text).replace(SILENCE, ' ').replace(/\s+/g, ' ').trim();
}

async function formOf(model: string, { bytes, mediaType }: Media): Promise<{ body: Uint8Array; headers: Headers }> {
  // The classes are undici's, since the HTTP server replaces the global `Response` with its own.
  const { FormData, Response } = await import('undici');
  const form = new FormData();
  form.set('model', model);
  // Whisper's longer answer states the duration, and the other models refuse to be asked for it.
  form.set('response_format', /whisper/i.test(model) ? 'verbose_json' : 'json');
  form.set('file', new Blob([new Uint8Array(bytes)], { type: mediaType }), fileNameOf(mediaType));
  const encoded = new Response(form);
  return { headers: new Headers([...encoded.headers]), body: new Uint8Array(await encoded.arrayBuffer()) };
}

export function transcriptionAdapter({ server, call }: Connection<OpenAI>): TranscriptionAdapter {
  const { model } = server;
  return {
    model,
    async transcribe({ audio, signal }) {
      const form = await formOf(model, audio);
      const answer = await call(
        (client, options) => client.post('/audio/transcriptions', { ...form, ...options }),
        signal,
      );
      const heard = Transcription.safeParse(answer).data;
      if (!heard) throw new ModelError('model_invalid_output', `${model} did not answer with a transcript.`);
      return { text: wordsIn(heard), usage: usageOf(heard) };
    },
  };
}
