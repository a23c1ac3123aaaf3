import { type DueStep, type Instant, trimTo } from '@kith/contracts';
import { type Embedding, saveVectors, unembedded } from '@kith/memory';
import { ModelError, Rejection } from '@kith/models';
import * as store from '@kith/store';
import { keeperOf } from '../conversation/audience.ts';
import type { Engine } from '../engine.ts';
import { adapterWith, metering } from '../models/adapter.ts';
import { OverBudget } from '../models/budget.ts';
import { type Asker, type Attempt, callModel, isOn } from '../models/call.ts';
import { callInTime, type Skip } from '../models/deadline.ts';
import { NotNow } from '../models/slots.ts';

const BATCH = 64;
/** A text is cut to this length, and further by the adapter if its server still refuses it. */
const MAX_CHARACTERS = 2000;
/** Only the end of a query is embedded. A small model takes this much in any script, so no server cuts the end off. */
const QUERY_CHARACTERS = 500;

/**
 * Names the model that vectors are stored under. A list under `embedding` is one model at several providers, so its
 * first name stands for all.
 */
export const modelOf = ({ engine, persona }: Asker): string =>
  engine.models.chain('embedding', persona.models)[0]?.id ?? '';

async function vectorsFrom(attempt: Attempt, texts: string[], keep: 'start' | 'end'): Promise<number[][]> {
  const adapter = adapterWith(attempt, 'embed', 'make embeddings');
  const { vectors } = await metering(attempt, adapter.embed({ texts, keep, signal: attempt.signal }));
  // An adapter of the library's user may give anything.
  if (vectors?.length !== texts.length)
    throw new ModelError('model_invalid_output', `${attempt.model.id} did not answer with one vector for each text.`);
  return vectors;
}

/** A server that is in order embeds this text. */
const PLAIN_TEXT = 'Good morning.';

/** Tells whether one text may have caused an error. A local server answers 500 if a text's vector is not a number. */
const mayBeOfText = (error: unknown): error is ModelError =>
  error instanceof Rejection ||
  (error instanceof ModelError && ['model_refused', 'model_invalid_output'].includes(error.code));

/**
 * Embeds texts, and finds by halving any that the server refuses while it takes a plain one. Such a text gets an empty
 * vector at its second refusal alone, so that it holds up no other.
 */
async function embedOrSkip(asker: Asker, texts: string[], { isLastTry = false } = {}): Promise<number[][]> {
  const call = async (some: string[]): Promise<number[][]> =>
    (await callModel(asker, 'embedding', (attempt) => vectorsFrom(attempt, some, 'start'))).result;
  try {
    return await call(texts);
  } catch (error) {
    if (!mayBeOfText(error)) throw error;
    await call([PLAIN_TEXT]);
    if (isLastTry) {
      const about = { personaId: asker.persona.id, conversationId: asker.conversation?.id, code: error.code };
      asker.engine.log.warn(about, 'The embedding model refuses a text, so only a search by words finds it');
      return [[]];
    }
  }
  if (texts.length === 1) return embedOrSkip(asker, texts, { isLastTry: true });
  const middle = texts.length >> 1;
  return [...(await embedOrSkip(asker, texts.slice(0, middle))), ...(await embedOrSkip(asker, texts.slice(middle)))];
}

/** Embeds the start of each text. One that is blank or refused gets an empty vector, which matches nothing. */
export async function embedTexts(asker: Asker, texts: string[]): Promise<number[][]> {
  const starts = texts.map((text) => trimTo(text, MAX_CHARACTERS));
  const filled = starts.filter(Boolean);
  if (filled.length === 0) return texts.map(() => []);
  const vectors = await embedOrSkip(asker, filled);
  let next = 0;
  return starts.map((text) => (text ? (vectors[next++] as number[]) : []));
}

/** Turns the failure of an optional model into null, since memory works without it. Any other error is thrown. */
export function nullIfUnavailable(error: unknown): null {
  if (error instanceof ModelError || error instanceof OverBudget || error instanceof NotNow) return null;
  throw error;
}

/** Embeds a query. Gives null if there is no embedding model, or it fails or is slow. The search then goes by words. */
export async function embedQuery(
  asker: Asker,
  query: string,
  onSkip?: (skip: Skip) => void,
): Promise<Embedding | null> {
  const end = query.trim().slice(-QUERY_CHARACTERS).toWellFormed();
  if (!isOn(asker, 'embedding') || !end) return null;
  const [vector] =
    (await callInTime(asker, 'embedding', (attempt) => vectorsFrom(attempt, [end], 'end'), onSkip)) ?? [];
  return vector ? { model: modelOf(asker), vector } : null;
}

/** Embeds one batch of a space's texts that have no vector yet, and tells whether there may be more. */
export async function embedBatch(
  asker: Asker,
  space: string,
  { withMessages = asker.persona.memory === 'auto' } = {},
): Promise<boolean> {
  const { db } = asker.engine;
  const model = modelOf(asker);
  const items = await unembedded(db, space, model, { withMessages, limit: BATCH });
  if (items.length === 0) return false;
  const texts = items.map(({ text }) => text);
  await saveVectors(db, space, model, items, await embedTexts(asker, texts));
  return items.length === BATCH;
}

export function embedLater(
  sql: store.Sql,
  who: Pick<Asker, 'engine' | 'persona'>,
  space: string,
  dueAt: Instant,
): Promise<DueStep[]> {
  return isOn(who, 'embedding')
    ? store.ensureStep(sql, { kind: 'embed', subject: space, dueAt, lane: 'background' })
    : Promise.resolve([]);
}

/**
 * Embeds about `count` texts at once, so that a memory can be found as soon as its route answers. The `embed` step does
 * the rest.
 */
export async function embedNow(asker: Asker, space: string, count: number): Promise<void> {
  if (!isOn(asker, 'embedding')) return;
  for (let done = 0; done < count; done += BATCH) {
    const more = await embedBatch(asker, space).catch(nullIfUnavailable);
    if (!more) return;
  }
}

/** Runs the `embed` step: embeds one batch of a space's texts, and comes back while there are more. */
export async function embed(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const { db, clock } = engine;
  const chat = await store.loadSnapshot(db, step.subject, clock.now());
  const persona = chat ? keeperOf(chat).persona : await store.findPersonaByKey(db, step.subject);
  const asker = persona && { engine, persona, conversation: chat?.conversation, signal };
  if (asker && isOn(asker, 'embedding') && (await embedBatch(asker, step.subject)))
    return store.postponeStep(db, step, { dueAt: clock.now(), attempts: 0 });
  await store.finishStep(db, step);
  return [];
}
