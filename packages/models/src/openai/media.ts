import type { OpenAI } from 'openai';
import { z } from 'zod';
import type { EmbeddingAdapter, ImageAdapter, Media } from '../adapters.ts';
import { ModelError } from '../errors.ts';
import type { Connection } from '../http/connection.ts';
import { estimateTokens } from '../text.ts';
import { type Answers, sendToFit } from './long-texts.ts';

const Embeddings = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()).min(1) })),
  usage: z
    .object({ prompt_tokens: z.number().int().min(0) })
    .nullish()
    .catch(null),
});

export function embeddingAdapter({ server, call }: Connection<OpenAI>): EmbeddingAdapter {
  const { model } = server;

  async function embedAll(input: string[], signal: AbortSignal | undefined): Promise<Answers<number[]>> {
    const body = { model, input, encoding_format: 'float' } as const;
    const answer = await call((client, options) => client.embeddings.create(body, options), signal);
    const parsed = Embeddings.safeParse(answer).data;
    if (parsed?.data.length !== input.length) {
      throw new ModelError('model_invalid_output', `${model} did not answer with one vector for each text.`);
    }
    return {
      values: parsed.data.toSorted((a, b) => a.index - b.index).map((item) => item.embedding),
      usage: { inputTokens: parsed.usage?.prompt_tokens ?? estimateTokens(input.join('')), outputTokens: 0 },
    };
  }

  return {
    model,
    async embed({ texts, keep = 'start', signal }) {
      const { values, usage } = await sendToFit(texts, keep, (part) => embedAll(part, signal));
      return { vectors: values, usage };
    },
  };
}

/** Puts a picture into a request as a `data:` URL, so that the server has nothing to fetch. */
export function picturePart({ bytes, mediaType }: Media): OpenAI.ChatCompletionContentPartImage {
  return { type: 'image_url', image_url: { url: `data:${mediaType};base64,${Buffer.from(bytes).toString('base64')}` } };
}

const Images = z.object({ data: z.array(z.object({ b64_json: z.string() })) });

function mediaTypeOf(bytes: Buffer): string | undefined {
  const head = bytes.toString('latin1', 0, 12);
  if (head.startsWith('\x89PNG')) return 'image/png';
  if (head.startsWith('\xff\xd8\xff')) return 'image/jpeg';
  return head.startsWith('RIFF') && head.endsWith('WEBP') ? 'image/webp' : undefined;
}

export function imageAdapter({ server, call }: Connection<OpenAI>): ImageAdapter {
  const { model } = server;
  // GPT image models always answer in base64, and refuse to be asked for it. No size is sent, as xAI refuses one.
  const format = /gpt-image/.test(model) ? {} : ({ response_format: 'b64_json' } as const);
  return {
    model,
    async generateImage({ prompt, signal }) {
      const answer = await call(
        (client, options) => client.images.generate({ model, prompt, ...format }, options),
        signal,
      );
      const bytes = Buffer.from(Images.safeParse(answer).data?.data[0]?.b64_json ?? '', 'base64');
      const mediaType = mediaTypeOf(bytes);
      if (!mediaType)
        throw new ModelError('model_invalid_output', `${model} did not answer with a PNG, JPEG or WebP in base64.`);
      return { bytes, mediaType, usage: { inputTokens: 0, outputTokens: 0, images: 1 } };
    },
  };
}
