import { chooseTask } from '@kith/brain';
import { HOUR } from '@kith/contracts';
import { excerptsFor, type Fact, firstHits, type Hit, LINE_TOKENS, mandatoryFacts, searchMemory } from '@kith/memory';
import { estimateTokens } from '@kith/models';
import type * as store from '@kith/store';
import { type Parties, spacesOf } from '../conversation/audience.ts';
import type { Note } from '../conversation/trace.ts';
import { consultCollections, toRecalledLore } from '../knowledge/recall.ts';
import { nullIfUnavailable } from '../memory/embed.ts';
import { searchModels } from '../memory/search.ts';
import { turnSearchOf } from '../memory/turn-search.ts';
import { noteRoomsSearched } from '../memory/withheld.ts';
import { ask, promptBudget, promptCharacters } from '../models/ask.ts';
import { type Asker, isOn } from '../models/call.ts';
import { inTurns, withinTokens } from '../ranked.ts';
import { ALWAYS_SHOWN, surelyShown } from './history.ts';
import { noteLeftOut } from './left-out.ts';
import { scanOfLines, selectLore } from './lore.ts';
import { withShortFacts } from './short-facts.ts';

type Stage = 'mandatoryMemory' | 'contextualMemory';

/** A model that chooses memories is shown this many times as many as it may keep. */
const POOL = 3;

/** A prompt has this many characters of a recalled message. */
const EXCERPT = 320;

/** Recalled messages take up to this share of a prompt. They differ with each turn, so no provider can cache them. */
const RECALLED_SHARE = 1 / 16;

/** What a turn's recall goes by. */
export interface Said {
  /** The messages to answer. */
  pending: store.Unsettled[];
  /** The `RECENT_LINES` messages before those, oldest first. */
  recent: store.HistoryLine[];
}

export const RECENT_LINES = 4;

/** A message that is older than this is no longer what the two are talking about. */
const SAME_TALK = HOUR;

export interface Selected {
  recalled: store.Recalled[];
  /** The spaces that need an `index` step. */
  unindexed: string[];
}

/**
 * Picks a turn's memories: the pinned facts, fired lore, the mandatory facts, and then what a search finds. The first two
 * do not count against the cap, and the mandatory ones take at most half of it.
 */
export async function selectMemories(
  sql: store.Sql,
  asker: Asker & Parties,
  { pending, recent }: Said,
  notes: Note[],
): Promise<Selected> {
  const { engine, persona } = asker;
  const now = engine.clock.now();
  const cap = engine.config.promptMemories;
  const said = queryOf(pending);
  const spaces = spacesOf(asker);

  const writerIds = (pending.some(({ userId }) => userId) ? pending : recent).flatMap(({ userId }) => userId ?? []);
  const { userIds, originsOf, ...reach } = await turnSearchOf(sql, asker, { query: said, writerIds, now });
  const roomKeys = spaces.roomLinesOf === null ? [] : (reach.search.people?.roomKeys ?? []);
  if (roomKeys.length > 0) notes.push(noteRoomsSearched(roomKeys));
  const talking = asker.conversation && asker.room ? { userIds, personaId: persona.id, ...spaces } : undefined;
  const search = {
    ...reach.search,
    context: queryOf(recent.filter(({ at }) => at > (pending[0]?.at ?? now) - SAME_TALK)),
    skipAlways: pending.length + ALWAYS_SHOWN,
    skipWithin: surelyShown(asker, now),
  };
  const choosing = isOn(asker, 'contextualMemory');
  const scan = scanOfLines([...recent, ...pending]);
  const models = searchModels(asker, search, notes);
  const [{ facts: needed, pins, ...mayFire }, { hits: found, unindexed }, consulted] = await Promise.all([
    mandatoryFacts(sql, spaces.persona, spaces.conversation, now, cap, scan, talking),
    searchMemory(sql, search, choosing ? POOL * cap : cap, models),
    consultCollections(sql, asker, search, scan, models),
  ]);
  const facts = needed.map((fact) => ({ ...fact, kind: 'fact' as const, score: 0 }));
  const pinned = pinsToShow(facts, found, userIds, promptCharacters(engine));
  if (pins > pinned.length) notes.push(noteLeftOut(asker, { pinnedFacts: pins - pinned.length }));
  const unpinned = facts.filter((fact) => !fact.pinned).slice(0, POOL * (cap >> 1));
  const mandatory = await choose(asker, 'mandatoryMemory', said, unpinned, cap >> 1, notes);

  const room = cap - mandatory.length;
  const hits = choosing ? firstHits(found, POOL * room) : found;
  const taken = new Set([...pinned, ...mandatory, ...pending].map(({ id }) => id));
  const contextual = await choose(
    asker,
    'contextualMemory',
    said,
    hits.filter(({ id }) => !taken.has(id)),
    room,
    notes,
  );

  const scored = (hit: Hit): Hit => ({ ...hit, score: (hits.find(({ id }) => id === hit.id) ?? hit).score });
  const excerpt = excerptsFor(said, persona.locale, EXCERPT);
  const excerpted = (hit: Hit): Hit => (hit.kind === 'message' ? { ...hit, text: excerpt(hit.text) } : hit);
  const budget = promptBudget(asker);
  const short = withShortFacts({ mandatory, contextual }, { said, locale: persona.locale, found, budget }, notes);
  const lore = await selectLore(mayFire, consulted, scan, budget, notes);
  const firedFacts = lore.flatMap((hit) => (hit.kind === 'fact' ? hit : []));
  const originOf = await originsOf([...pinned, ...firedFacts, ...short.mandatory, ...short.contextual]);
  const recall = (hit: Hit, stage: store.Recalled['stage']): store.Recalled => ({
    ...toRecalled(hit, spaces.persona, stage),
    ...originOf(hit),
  });
  const others = [
    ...short.mandatory.map((hit) => recall(scored(hit), 'mandatory')),
    ...withinTokens(short.contextual.map(excerpted), RECALLED_SHARE * budget, messageTokens).map((hit) =>
      recall(hit, 'contextual'),
    ),
  ];
  // The least needed come last, where a prompt that is too long loses them first.
  const recalled = [
    ...pinned.map((hit) => recall(scored(hit), 'pinned')),
    ...lore.map((hit) => ({
      ...(hit.kind === 'passage' ? toRecalledLore(hit) : recall(hit, 'lore')),
      ...(hit.key && { key: hit.key }),
    })),
    ...inTurns(
      consulted.passages,
      others.sort((a, b) => b.score - a.score),
    ),
  ];
  return { recalled, unindexed };
}

/** Facts have a budget of their own. */
const messageTokens = ({ kind, text }: Hit): number => (kind === 'fact' ? 0 : estimateTokens(text) + LINE_TOKENS);

/** Tells whether picking memories calls a model, and so must not run under the lock. */
export const callsModels = (asker: Asker): boolean =>
  (['embedding', 'rerank', 'mandatoryMemory', 'contextualMemory'] as const).some((purpose) => isOn(asker, purpose));

/**
 * Makes a turn's search query from its newest messages. A search reads only the end of a long query, so each text comes
 * after what it quotes and its attachments' descriptions.
 */
const queryOf = (lines: store.HistoryLine[]): string =>
  lines
    .slice(-20)
    .flatMap(({ text, attachments, quote }) => [
      ...(quote ? [quote.text] : []),
      ...attachments.flatMap(({ description }) => description ?? []),
      text,
    ])
    .join('\n')
    .slice(-4000)
    .toWellFormed();

/**
 * Picks the pinned facts that fit in a prompt, most needed first: those that the search found, then those about the
 * user. In a room, those about users who are not `talking` come last.
 */
function pinsToShow(facts: (Hit & { kind: 'fact' })[], found: Hit[], talking: string[], room: number): Hit[] {
  const matching = new Set(found.map(({ id }) => id));
  function rank({ id, about, userId }: Fact): number {
    if (matching.has(id)) return 0;
    if (userId !== null && !talking.includes(userId)) return 3;
    return about === 'user' ? 1 : 2;
  }
  let size = 0;
  return facts
    .filter(({ pinned }) => pinned)
    .sort((a, b) => rank(a) - rank(b))
    .filter(({ text }) => {
      size += Math.min(text.length, room / 8);
      return size <= room;
    });
}

/** Has the stage's model choose among the candidates. Without that model, or if it fails, the best by rank are kept. */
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
      nullIfUnavailable,
    ));
  if (!asked) return firstHits(candidates, most);
  notes.push({ name: 'turn.memories.chosen', data: { stage, ...asked.call } });
  return [...new Set(asked.value.keep)].flatMap((number) => candidates[number] ?? []).slice(0, most);
}

function toRecalled(hit: Hit, personaSpace: string, stage: store.Recalled['stage']): store.Recalled {
  const { id, kind, text, at } = hit;
  // The further digits say nothing, and would be a tenth of what the trace stores.
  const score = Number(hit.score.toPrecision(5));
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
    own: hit.space === personaSpace,
    past: hit.supersededBy !== null,
  };
}
