import { chooseTask } from '@kith/brain';
import { wholeText } from '@kith/core';
import { type Hit, mandatoryFacts, searchMemory } from '@kith/memory';
import type * as store from '@kith/store';
import { type Asker, ask } from '../models/ask.ts';
import { isOn } from '../models/call.ts';
import { ALWAYS_SHOWN, surelyShown } from '../turn/history.ts';
import type { Note } from '../turn/transition.ts';
import { embedQuery, orWithout } from './embed.ts';
import { ownSpaceOf, type Rememberer, searchOf } from './reach.ts';

type Stage = 'mandatoryMemory' | 'contextualMemory';

/** A model that chooses is shown this many times as much as it may keep. */
const POOL = 3;

export const callsModels = (asker: Asker): boolean =>
  (['embedding', 'mandatoryMemory', 'contextualMemory'] as const).some((purpose) => isOn(asker, purpose));

/** Without the stage's model, or if it fails, the best by rank are kept. */
async function choose(
  asker: Asker,
  stage: Stage,
  said: string,
  candidates: Hit[],
  most: number,
  notes: Note[],
): Promise<Hit[]> {
  const asked =
    candidates.length > 0 &&
    isOn(asker, stage) &&
    (await ask(asker, chooseTask(stage), { said, most, candidates: candidates.map(({ text }) => text) }).catch(
      orWithout,
    ));
  if (!asked) return candidates.slice(0, most);
  notes.push({ name: 'turn.memories.chosen', data: { stage, ...asked.call } });
  return [...new Set(asked.value.keep)].flatMap((number) => candidates[number] ?? []).slice(0, most);
}

function toRecalled(hit: Hit, personaKey: string, stage: store.Recalled['stage']): store.Recalled {
  const { id, kind, text, at, score } = hit;
  if (hit.kind === 'message')
    return { id, kind, text, at, score, stage, about: hit.author === 'user' ? 'user' : 'persona' };
  return {
    id,
    kind,
    text,
    at,
    score,
    stage,
    about: hit.about,
    own: hit.space === personaKey,
    past: hit.supersededBy !== null,
  };
}

/** Both stages of recall. Pinned facts come on top of the cap; of the rest, the mandatory take at most half. */
export async function recollect(
  sql: store.Sql,
  asker: Asker & Rememberer,
  pending: store.Unsettled[],
  notes: Note[],
): Promise<store.Recalled[]> {
  const { engine, persona } = asker;
  const now = engine.clock.now();
  const cap = engine.config.promptMemories;
  const said = pending.map(wholeText).join('\n');

  const search = {
    ...searchOf(asker, said, now),
    skipAlways: pending.length + ALWAYS_SHOWN,
    skipWithin: surelyShown(asker, now),
  };
  const choosing = isOn(asker, 'contextualMemory');
  const [needed, found] = await Promise.all([
    mandatoryFacts(sql, persona.key, ownSpaceOf(asker), now, cap),
    searchMemory(sql, search, choosing ? POOL * cap : cap, embedQuery(asker, said)),
  ]);
  const facts = needed.map((fact) => ({ ...fact, kind: 'fact' as const, score: 0 }));
  const pinned = facts.filter((fact) => fact.pinned);
  const unpinned = facts.filter((fact) => !fact.pinned).slice(0, POOL * (cap >> 1));
  const mandatory = await choose(asker, 'mandatoryMemory', said, unpinned, cap >> 1, notes);

  const room = cap - mandatory.length;
  const hits = choosing ? found.slice(0, POOL * room) : found;
  const held = new Set([...pinned, ...mandatory, ...pending].map(({ id }) => id));
  const contextual = await choose(
    asker,
    'contextualMemory',
    said,
    hits.filter(({ id }) => !held.has(id)),
    room,
    notes,
  );

  const scored = (hit: Hit): Hit => hits.find(({ id }) => id === hit.id) ?? hit;
  const others = [
    ...mandatory.map((hit) => toRecalled(scored(hit), persona.key, 'mandatory')),
    ...contextual.map((hit) => toRecalled(hit, persona.key, 'contextual')),
  ];
  // The least needed come last, where a prompt that is too long loses them first.
  return [
    ...pinned.map((hit) => toRecalled(scored(hit), persona.key, 'pinned')),
    ...others.sort((a, b) => b.score - a.score),
  ];
}
