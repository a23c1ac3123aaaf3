// Sleep can merge or replace only the facts that it is shown, and its prompt has room for few.
import { type Fact, findFacts, listFacts, nearestFactIds, searchMemory } from '@kith/memory';
import { type Parties, spacesOf } from '../conversation/audience.ts';
import { type Asker, isOn } from '../models/call.ts';
import { inTurns } from '../ranked.ts';
import { embedBatch, embedTexts, modelOf, nullIfUnavailable } from './embed.ts';
import { searchOf, searchOfRoom } from './search.ts';

const KNOWN_FACTS = 40;
const BY_WORDS = 20;
const BY_MEANING = 30;

/** Finds the facts that are nearest in meaning to each of the texts. */
async function nearInMeaning(asker: Asker, space: string, texts: string[]): Promise<Fact[]> {
  const { db, clock } = asker.engine;
  // The `embed` step may not have reached the facts of the piece before. They are the newest, so one batch has them.
  await embedBatch(asker, space, { withMessages: false });
  const embedded = { model: modelOf(asker), vectors: await embedTexts(asker, texts) };
  const ids = (await nearestFactIds(db, space, clock.now(), embedded)).slice(0, BY_MEANING);
  return (await findFacts(db, ids)).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

/**
 * Picks the facts that a user's messages could repeat or change: those that share their words or their meaning, the key
 * ones and the newest. In a room, only those `about` the messages' speakers count. It may call the embedding model, so it
 * must not run under a lock.
 */
export async function relatedFacts(
  asker: Asker,
  parties: Parties,
  said: string[],
  about?: { userIds: string[]; personaIds: string[] },
): Promise<Fact[]> {
  const { db, clock } = asker.engine;
  const [space, now] = [spacesOf(parties).written, clock.now()];
  const query = said.join('\n');
  const search = about
    ? searchOfRoom(parties, query, now, { userIds: about.userIds, withLines: false })
    : { ...searchOf(parties, query, now), spaces: [space], conversationId: null };
  const { hits } = await searchMemory(db, { ...search, maxTerms: 400 }, BY_WORDS);
  const byWords = hits.flatMap((hit) => (hit.kind === 'fact' && !hit.supersededBy ? hit : []));
  const newest = await listFacts(db, space, now, { about, limit: 500 });
  // While all the facts fit, there is nothing to choose.
  const chooses = newest.length > KNOWN_FACTS && isOn(asker, 'embedding');
  const byMeaning = chooses ? await nearInMeaning(asker, space, said).catch(nullIfUnavailable) : null;
  const isOfSpeaker = ({ userId, personaId }: Fact): boolean =>
    !about || about.userIds.includes(userId ?? '') || about.personaIds.includes(personaId ?? '');
  const all = [
    ...inTurns(byWords, byMeaning?.filter(isOfSpeaker) ?? []),
    ...newest.filter(({ isKey }) => isKey),
    ...newest,
  ];
  return [...new Map(all.map((fact) => [fact.id, fact])).values()].slice(0, KNOWN_FACTS);
}
