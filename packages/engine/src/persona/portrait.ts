import { portraitPrompt } from '@kith/brain';
import { type DueStep, found, KithError, MINUTE, type Result } from '@kith/contracts';
import type { Media } from '@kith/models';
import * as store from '@kith/store';
import { thenRest } from '../bulk.ts';
import type { Engine } from '../engine.ts';
import { adapterWith } from '../models/adapter.ts';
import { type Asker, callModel, isOn, type Metered } from '../models/call.ts';
import type { Failure } from '../step.ts';
import { characterOf } from './character.ts';
import { commitPersonaStep, emitPersonaEvent, type LockedPersona, requirePersona, withPersona } from './lock.ts';
import { imageUrlOf } from './shown.ts';
import { savePersona } from './version.ts';

export async function orderPortrait(engine: Engine, { tx, persona, now, due }: LockedPersona): Promise<void> {
  if (!isOn({ engine, persona }, 'image'))
    throw new KithError(
      'purpose_off',
      'No model is set for the purpose `image`. Set models.image in kith.config.yaml.',
    );
  due.push(...(await store.ensureStep(tx, { kind: 'portrait', subject: persona.key, dueAt: now, lane: 'background' })));
}

export function requestPortrait(engine: Engine, id: string): Promise<Result<Record<string, never>>> {
  return withPersona(engine, id, (locked) => orderPortrait(engine, locked).then(() => ({})));
}

export async function getImage(engine: Engine, id: string): Promise<store.Image> {
  const { key } = await requirePersona(engine, id);
  const { mediaType, bytes, moreParts } = found(await store.findImage(engine.db, key), 'image', id);
  const parts = [bytes];
  while (parts.length <= moreParts) {
    const part = await thenRest(() => store.findImagePart(engine.db, key, parts.length));
    if (!part) throw new KithError('unavailable', 'The picture was replaced while it was read. Ask for it again.');
    parts.push(part);
  }
  return { mediaType, bytes: Buffer.concat(parts) };
}

export function drawImage(asker: Asker, prompt: string): Promise<{ result: Media; metered: Metered }> {
  return callModel(asker, 'image', async (attempt) => {
    const adapter = adapterWith(attempt, 'generateImage', 'draw images');
    const image = await adapter.generateImage({ prompt, signal: attempt.signal });
    attempt.onUsage(image.usage ?? { inputTokens: 0, outputTokens: 0, images: 1 });
    return image;
  });
}

export async function portrait(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const persona = await store.findPersonaByKey(engine.db, step.subject);
  if (!persona) return [];
  if (persona.status === 'preparing')
    return store.postponeStep(engine.db, step, { dueAt: engine.clock.now() + MINUTE, attempts: 0 });
  const { result } = await drawImage({ engine, persona, signal }, portraitPrompt(characterOf(persona)));
  return commitPersonaStep(engine, persona.key, step, async (locked) => {
    await store.saveImage(locked.tx, persona.key, { ...result, moreParts: 0 });
    await savePersona(locked, { hasImage: true }, 'image');
    await emitPersonaEvent(locked, 'image.ready', { imageUrl: imageUrlOf(persona.id) });
  });
}

export function failPortrait(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]> {
  return commitPersonaStep(engine, step.subject, step, (locked) => emitPersonaEvent(locked, 'image.failed', failure));
}
