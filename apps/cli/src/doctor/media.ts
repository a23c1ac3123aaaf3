import type { Purpose } from '@kith/contracts';
import { DEFAULT_VOICE, type FullAdapter, ModelError } from '@kith/models';
import { failed, passed, type Verdict, warned } from './finding.ts';
import { GOOD_MORNING, RED_SQUARE } from './samples.ts';

async function see(adapter: FullAdapter): Promise<Verdict> {
  const content = 'Which colour fills this picture? Answer in one English word.';
  const { text } = await adapter.describePicture({
    messages: [{ role: 'user', content }],
    picture: RED_SQUARE,
    maxTokens: 256,
  });
  if (/\bred\b/i.test(text)) return passed('sees a picture');
  return warned('does not find that a red picture is red. Check that the model can see. It answers');
}

async function hear(adapter: FullAdapter): Promise<Verdict> {
  const { text } = await adapter.transcribe({ audio: GOOD_MORNING });
  if (/morning/i.test(text)) return passed('hears a voice note');
  return warned('does not hear "Good morning" in a clear recording. Try a larger model. It answers');
}

async function speak(adapter: FullAdapter): Promise<Verdict> {
  try {
    const { mediaType } = await adapter.speak({ text: 'Good morning.', voice: DEFAULT_VOICE });
    return passed(`speaks as ${mediaType}`);
  } catch (error) {
    if (!(error instanceof ModelError && error.code === 'model_bad_request' && /voice/i.test(error.message)))
      throw error;
    return warned(`lacks the voice ${DEFAULT_VOICE}, so each persona's media.voice must name another. It answers`);
  }
}

const CHECKS: Partial<Record<Purpose, (adapter: FullAdapter) => Promise<Verdict>>> = {
  vision: see,
  transcription: hear,
  speech: speak,
};

/** Tries a model on a small sample for each of its purposes that sees, hears or speaks. */
export async function* checkMediaModel(adapter: FullAdapter, purposes: Purpose[]): AsyncGenerator<Verdict> {
  for (const check of purposes.flatMap((purpose) => CHECKS[purpose] ?? [])) {
    const started = performance.now();
    yield await check(adapter).then(
      (verdict) => ({ ...verdict, detail: `${verdict.detail} in ${Math.round(performance.now() - started)} ms` }),
      (error: Error) => failed(error.message),
    );
  }
}
