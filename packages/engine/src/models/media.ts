// These functions call the models that see, hear and speak. Each throws what `callModel` throws.
import type { Task } from '@kith/brain';
import { cleanText, type Purpose } from '@kith/contracts';
import { askStructured, type ChatMessage, type Media, ModelError, type TextAdapter, type Usage } from '@kith/models';
import { adapterWith, metering, NO_USAGE } from './adapter.ts';
import { type Call, samplingOf } from './ask.ts';
import { type Asker, type Attempt, callModel, type Metered } from './call.ts';

/** A description may take this many tokens, or three times as many at a second try, unless `maxTokens` is set. */
const DESCRIPTION_TOKENS = 1024;

async function callForText(
  asker: Asker,
  purpose: Purpose,
  run: (attempt: Attempt) => Promise<{ text: string; usage?: Usage }>,
): Promise<{ text: string; metered: Metered }> {
  const { result, metered } = await callModel(asker, purpose, async (attempt) => {
    const { text } = await metering(attempt, run(attempt));
    if (typeof text !== 'string') throw new ModelError('model_invalid_output', `${attempt.model.id} gave no text.`);
    if (purpose === 'vision' && !text.trim())
      throw new ModelError('model_empty', `${attempt.model.id} gave an empty description.`);
    return cleanText(text).trim();
  });
  return { text: result, metered };
}

/** Shows a PNG, JPEG or WebP to the `vision` model, and gives its answer to the prompt, which is never empty. */
export function describePicture(
  asker: Asker,
  picture: Media,
  prompt: string,
): Promise<{ text: string; metered: Metered }> {
  const sampling = samplingOf(asker, 'vision');
  const messages: ChatMessage[] = [{ role: 'user', content: prompt }];
  return callForText(asker, 'vision', (attempt) => {
    const adapter = adapterWith(attempt, 'describePicture', 'see pictures');
    const describe = (maxTokens: number): Promise<{ text: string; usage?: Usage }> =>
      adapter.describePicture({ ...sampling, messages, picture, maxTokens, signal: attempt.signal });
    return describe(sampling.maxTokens ?? DESCRIPTION_TOKENS).catch((error: unknown) => {
      if (!(error instanceof ModelError) || error.code !== 'model_truncated' || sampling.maxTokens) throw error;
      attempt.onUsage(error.usage ?? NO_USAGE);
      return describe(3 * DESCRIPTION_TOKENS);
    });
  });
}

/** Gives the words that the `transcription` model hears in a recording. The text is empty if nobody speaks. */
export function transcribe(asker: Asker, audio: Media): Promise<{ text: string; metered: Metered }> {
  return callForText(asker, 'transcription', (attempt) =>
    adapterWith(attempt, 'transcribe', 'transcribe').transcribe({ audio, signal: attempt.signal }),
  );
}

/** Has the `speech` model say a text. `voice` is the provider's name for one. */
export async function speak(asker: Asker, text: string, voice: string): Promise<{ audio: Media; metered: Metered }> {
  const { result, metered } = await callModel(asker, 'speech', async (attempt) => {
    const adapter = adapterWith(attempt, 'speak', 'speak');
    const { bytes, mediaType } = await metering(attempt, adapter.speak({ text, voice, signal: attempt.signal }));
    if (!(bytes instanceof Uint8Array) || bytes.length === 0 || !String(mediaType).startsWith('audio/'))
      throw new ModelError('model_invalid_output', `${attempt.model.id} did not answer with an audio file.`);
    return { bytes, mediaType };
  });
  return { audio: result, metered };
}

/**
 * Puts a task about a picture to the models of the task's purpose. A chat model gets the prompt and the picture, and a
 * moderation endpoint only the picture. A model that cannot see fails, so no picture passes unseen.
 */
export async function askAboutPicture<Input, Answer>(
  asker: Asker,
  task: Task<Input, Answer>,
  input: Input,
  picture: Media,
): Promise<{ value: Answer; call: Call }> {
  const prompt = task.prompt(input);
  const { result, metered } = await callModel(asker, task.purpose, async (attempt) => {
    const { model, signal, onUsage } = attempt;
    if (task.moderation && model.adapter && 'moderate' in model.adapter) {
      const adapter = adapterWith(attempt, 'moderatePicture', 'check a picture');
      const { categories } = await metering(attempt, adapter.moderatePicture({ picture, signal }));
      if (!Array.isArray(categories) || categories.some((category) => typeof category !== 'string'))
        throw new ModelError('model_invalid_output', `${model.id} did not answer with a list of categories.`);
      return task.moderation.answer(categories, input);
    }
    const adapter = adapterWith(attempt, 'describePicture', 'see pictures');
    const seeing: TextAdapter = {
      model: model.id,
      generateText: (request) => adapter.describePicture({ ...request, picture }),
    };
    const clean = (value: Answer): Answer => task.clean?.(value, input) ?? value;
    const sampling = samplingOf(asker, task.purpose);
    return askStructured(seeing, { ...task, clean, messages: prompt, sampling, signal }, onUsage);
  });
  return { value: result, call: { ...metered, prompt } };
}
