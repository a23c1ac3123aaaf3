import type { VisionAdapter } from '../adapters.ts';
import { ModelError } from '../errors.ts';
import { Rejection } from '../http/failures.ts';
import { withoutReasoning } from '../reasoning.ts';
import type { Complete } from './complete.ts';

/** Servers say these when a model that reads only text is given a picture. */
const CANNOT_SEE = [
  /image input is not supported|missing data required for image input|not a multimodal model/i,
  /image_url is only supported by certain models|unknown variant `image_url`/i,
  /(not support|no endpoints found that support) (image|vision|multimodal)/i,
];

export const cannotSee = (model: string, evidence: string): ModelError =>
  new ModelError('model_bad_request', `${model} cannot see pictures. Use a model that can. ${evidence}`);

export function pictureDescriber(model: string, complete: Complete): VisionAdapter['describePicture'] {
  return async (request) => {
    try {
      const { text, usage } = await complete(request);
      return { text: withoutReasoning(text), usage };
    } catch (error) {
      if (!(error instanceof Rejection && CANNOT_SEE.some((words) => error.says(words)))) throw error;
      throw cannotSee(model, error.message);
    }
  };
}
