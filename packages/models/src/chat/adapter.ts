import type { StructuredAdapter, TextAdapter, VisionAdapter } from '../adapters.ts';
import type { Preset } from '../presets.ts';
import { withoutReasoning } from '../reasoning.ts';
import type { SendChat } from './call.ts';
import { completer } from './complete.ts';
import { objectGenerator } from './formats.ts';
import { TokenLimits } from './limits.ts';
import { IgnoredSettings } from './tuning.ts';
import { pictureDescriber } from './vision.ts';

/**
 * Creates an adapter for text, structured output and vision from one model, on either API. It remembers what that model turned
 * out to need.
 */
export function chatAdapter(
  model: string,
  send: SendChat,
  preset: Preset,
  contextTokens: number | undefined,
): TextAdapter & StructuredAdapter & VisionAdapter {
  const limits = new TokenLimits(contextTokens, preset.reasoningTokens);
  const complete = completer(model, send, limits, new IgnoredSettings(preset.lacks));
  return {
    model,
    limits,
    async generateText(request) {
      const { text, usage } = await complete(request);
      return { text: withoutReasoning(text), usage };
    },
    generateObject: objectGenerator(complete, preset),
    describePicture: pictureDescriber(model, complete),
  };
}
