import type { OpenAI } from 'openai';
import { z } from 'zod';
import type { ModerationAdapter } from '../adapters.ts';
import { ModelError } from '../errors.ts';
import type { Connection } from '../http/connection.ts';
import { estimateTokens } from '../text.ts';
import { picturePart } from './media.ts';

/** Recognizes OpenAI's and Mistral's moderation models, also behind a gateway that puts a prefix before their names. */
export const isModerationModel = (name: string): boolean => /(?:^|\/)(?:omni|text|mistral)-moderation/.test(name);

/** Only OpenAI's omni models take pictures. */
const SEES = /omni-moderation/;

/** An endpoint cuts a long input silently, so it gets pieces. They overlap, so that each sentence is whole in one. */
const PIECE = 2000;
const OVERLAP = 200;
const PIECES_PER_REQUEST = 16;

function piecesOf(text: string): string[] {
  const step = PIECE - OVERLAP;
  const count = Math.max(1, Math.ceil((text.length - OVERLAP) / step));
  return Array.from({ length: count }, (_, index) => text.slice(index * step, index * step + PIECE).toWellFormed());
}

const Moderations = z.object({
  results: z.array(z.object({ categories: z.record(z.string(), z.boolean().nullable()) })),
});

/** Converts a category to OpenAI's spelling. Mistral writes `selfharm`, and some gateways write `self_harm_intent`. */
const usualName = (category: string): string => category.replace(/^self_?harm/, 'self-harm');

export function moderationAdapter({ server, call }: Connection<OpenAI>): ModerationAdapter {
  const { model } = server;

  async function flaggedIn(
    input: string[] | [OpenAI.ModerationImageURLInput],
    signal: AbortSignal | undefined,
  ): Promise<string[]> {
    const answer = await call((client, options) => client.moderations.create({ model, input }, options), signal);
    const results = Moderations.safeParse(answer).data?.results;
    if (results?.length !== input.length)
      throw new ModelError('model_invalid_output', `${model} did not answer with categories for each text.`);
    if (!results.every(({ categories }) => Object.keys(categories).map(usualName).includes('self-harm')))
      throw new ModelError(
        'model_invalid_output',
        `${model} has no category for self-harm, so it cannot serve safety.`,
      );
    return results.flatMap(({ categories }) => Object.keys(categories).filter((name) => categories[name]));
  }

  return {
    model,
    async moderate({ texts, signal }) {
      const pieces = texts.flatMap(piecesOf).filter((piece) => piece.trim());
      const flagged: string[] = [];
      for (let at = 0; at < pieces.length; at += PIECES_PER_REQUEST)
        flagged.push(...(await flaggedIn(pieces.slice(at, at + PIECES_PER_REQUEST), signal)));
      return {
        categories: [...new Set(flagged.map(usualName))],
        // The endpoints report no usage.
        usage: { inputTokens: pieces.reduce((sum, piece) => sum + estimateTokens(piece), 0), outputTokens: 0 },
      };
    },
    async moderatePicture({ picture, signal }) {
      if (!SEES.test(model))
        throw new ModelError('model_bad_request', `${model} reads only text, so it cannot check a picture.`);
      const flagged = await flaggedIn([picturePart(picture)], signal);
      return { categories: [...new Set(flagged.map(usualName))], usage: { inputTokens: 0, outputTokens: 0 } };
    },
  };
}
