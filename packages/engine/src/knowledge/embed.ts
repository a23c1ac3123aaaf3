// Passages get their vectors from the configured `embedding` model, once their version is in use.
import type { DueStep, Instant } from '@kith/contracts';
import { baselineOf, passageTexts, SMALL_TALK, savePassageVectors } from '@kith/memory';
import * as store from '@kith/store';
import type { Engine } from '../engine.ts';
import { embedTexts, modelOf } from '../memory/embed.ts';
import { type Asker, isOn } from '../models/call.ts';
import { withCollection } from './lock.ts';

/** With the small talk that a first batch carries, a call has no more texts than one for memories. */
const BATCH = 60;

/**
 * Gives the asker for a collection's own calls. They use the config's models, count against the fleet's budget alone,
 * and show in the usage with an empty persona id.
 */
export function askerFor(engine: Engine, collectionKey: string): Asker {
  const payer: Pick<store.ChatPersona, 'key' | 'id' | 'models' | 'budget'> = {
    key: collectionKey,
    id: '',
    models: {},
    budget: {},
  };
  return { engine, persona: payer as store.ChatPersona };
}

export async function embedPassagesLater(
  sql: store.Sql,
  engine: Engine,
  collectionKey: string,
  dueAt: Instant,
): Promise<DueStep[]> {
  if (!isOn(askerFor(engine, collectionKey), 'embedding')) return [];
  return store.ensureStep(sql, { kind: 'embed_passages', subject: collectionKey, dueAt, lane: 'background' });
}

/** Orders vectors for those of these collections that lack some, as they do once the model is set or changed. */
export async function catchUpVectors(engine: Engine, collections: store.CollectionRow[]): Promise<DueStep[]> {
  const behind = collections.filter(({ key, embeddedWith }) => embeddedWith !== modelOf(askerFor(engine, key)));
  const ordered = behind.map(({ key }) => embedPassagesLater(engine.db, engine, key, engine.clock.now()));
  return (await Promise.all(ordered)).flat();
}

/** Embeds the next batch of a version's passages. If the version has left use during the call, nothing is stored. */
async function embedBatch(
  asker: Asker,
  collection: store.CollectionRow,
  version: store.DocumentVersion,
): Promise<void> {
  const { engine } = asker;
  const model = modelOf(asker);
  const done = version.embeddedWith === model ? version.embedded : 0;
  const embedded = Math.min(done + BATCH, version.passages);
  const texts = await passageTexts(engine.db, collection.key, version.firstPlace + done, version.firstPlace + embedded);
  if (texts.length === 0) return;
  const smallTalk = collection.baselineModel === model ? [] : SMALL_TALK;
  const vectors = await embedTexts(asker, [...texts, ...smallTalk]);
  const [ofPassages, ofSmallTalk] = [vectors.slice(0, texts.length), vectors.slice(texts.length)];
  await withCollection(engine, collection.key, async ({ tx }) => {
    const current = await store.findDocumentVersion(tx, version.key);
    if (current?.state !== 'ready') return;
    await savePassageVectors(tx, collection.key, model, version.firstPlace + done, ofPassages);
    await store.saveDocumentVersion(tx, { ...current, embeddedWith: model, embedded });
    if (smallTalk.length > 0) await store.saveBaseline(tx, collection.key, model, baselineOf(ofSmallTalk, ofPassages));
  });
}

/** Runs the `embed_passages` step: embeds one batch of a collection's passages, and comes back while there are more. */
export async function embedPassages(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const { db, clock } = engine;
  const asker = { ...askerFor(engine, step.subject), signal };
  const model = modelOf(asker);
  // The step ends under the lock, so it cannot miss a version that is put in use meanwhile.
  const next = await withCollection(engine, step.subject, async ({ tx, collection }) => {
    const version = isOn(asker, 'embedding') && (await store.versionToEmbed(tx, collection.key, model));
    await store.markEmbedded(tx, collection.key, version ? null : model);
    if (!version) await store.finishStep(tx, step);
    return version && { collection, version };
  });
  if (!next) await store.finishStep(db, step);
  if (!next?.value) return [];
  await embedBatch(asker, next.value.collection, next.value.version);
  return store.postponeStep(db, step, { dueAt: clock.now(), attempts: 0 });
}
