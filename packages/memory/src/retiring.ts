// Taking what came from a message's old text out of memory. Unlike forgetting, it leaves no mark against the same words.
import type { Instant } from '@kith/contracts';
import type { MessageRow, Sql } from '@kith/store';
import { eraseFactsFrom } from './erasing.ts';
import { type Fact, isSameSubject, type Space, type Subject } from './facts.ts';
import { saveMessageTerms, unindex } from './inverted/fill.ts';
import { gistOf, type Speakers } from './likeness.ts';
import { termOf } from './terms.ts';

/** Another message states a fact if it has this share of the fact's words. */
const STATED_SHARE = 0.6;

/** A fact that is often repeated has many sources, and only this many are read. */
const MOST_SOURCES = 50;

type Source = Subject & Pick<MessageRow, 'id' | 'author'> & { terms: number[] };

/**
 * Tells whether one of a fact's other sources states it alone: it is by the same side, has most of the fact's words, and
 * has all that the retired messages gave it. A message such as "not any more" gives no word, and is never taken for spare.
 */
async function isStatedElsewhere(sql: Sql, fact: Fact, retired: string[], speakers: Speakers): Promise<boolean> {
  const others = fact.sources.filter((id) => !retired.includes(id)).slice(0, MOST_SOURCES);
  if (others.length === 0) return false;
  const sources = await sql.query<Source>(
    'select id, author, user_id, persona_id, terms from messages where id = any($1)',
    [[...retired, ...others]],
  );
  const words = [...gistOf(fact.text, speakers)].map(termOf);
  const wordsIn = ({ terms }: Source): number[] => words.filter((word) => terms.includes(word));
  const given = sources.filter(({ id }) => retired.includes(id)).flatMap(wordsIn);
  const statesIt = (source: Source): boolean => {
    const own = wordsIn(source);
    const isBySubject = source.author === fact.about && isSameSubject(source, fact);
    return isBySubject && own.length >= STATED_SHARE * words.length && given.every((word) => own.includes(word));
  };
  return given.length > 0 && sources.some((source) => others.includes(source.id) && statesIt(source));
}

/** Deletes the facts that rest on these messages, and gives them. Call it before the messages lose their terms. */
export function retireFacts(
  tx: Sql,
  space: Space,
  messages: MessageRow[],
  speakers: Speakers,
  now: Instant,
): Promise<Fact[]> {
  const ids = messages.map(({ id }) => id);
  return eraseFactsFrom(tx, space, messages, now, (fact) => isStatedElsewhere(tx, fact, ids, speakers));
}

/**
 * Gives a message the terms of its new text, or with null none, and deletes its vector. A hidden message gets no terms.
 * Gives the change in their number. Store the new text first, so that no vector of the old one is saved after this.
 */
export async function replaceTerms(tx: Sql, id: string, terms: number[] | null): Promise<number> {
  const isHidden = (await tx.query('select from messages where id = $1 and hidden', [id])).length > 0;
  if (terms === null) await unindex(tx, 'messages', [id]);
  await tx.query('delete from vectors where message_id = $1', [id]);
  return saveMessageTerms(tx, id, terms === null || isHidden ? [] : terms);
}
