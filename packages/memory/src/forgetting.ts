import type { Instant } from '@kith/contracts';
import { FIRST_FOLDING, type Folding, sentencesOf } from '@kith/core';
import type { Sql } from '@kith/store';
import { withdrawAliases } from './aliases.ts';
import { DATE_TERMS } from './dates.ts';
import { deleteFacts } from './fact-writes.ts';
import { FACT, type Fact, isSameSubject, type Space } from './facts.ts';
import { unindex } from './inverted/fill.ts';
import { coverage, frameOf, gistOf, type Speakers, saysTheSame } from './likeness.ts';
import { asLoreTerm } from './lore-terms.ts';
import { PAST_MESSAGE, type PastMessage } from './search.ts';
import { termOf, wordsOf } from './terms.ts';

/** A text that has this share of a fact's words counts as repeating the fact. */
const REPEAT_SHARE = 0.6;

const MOST_NEIGHBOURS = 200;

const termsOf = (text: string, speakers: Speakers, folding?: Folding): number[] =>
  [...gistOf(text, speakers, folding)].map(termOf);

/**
 * Gives the terms of a fact's names and numbers, any one of which reveals the fact if the persona repeats it. Dates are
 * left out.
 */
function giveaways(text: string, speakers: Speakers): number[] {
  const marked = text.replace(/\d{4}-\d\d-\d\d/g, '').match(/(?<=[\p{L}\p{N},] )\p{Lu}[\p{L}\p{N}]+|\p{N}{3,}/gu) ?? [];
  return termsOf(marked.join(' '), speakers);
}

/**
 * A fact that stays, and that shares words with a forgotten one. A text belongs to the neighbour, and so stays too, if
 * the neighbour has all the forgotten words that the text has, and the text is its source or has one of its `own`
 * words.
 */
interface Neighbour {
  shared: number[];
  own: number[];
  sources: string[];
}

async function neighboursOf(
  sql: Sql,
  space: Space,
  terms: number[],
  speakers: Speakers,
  leaving: Fact[] = [],
): Promise<Neighbour[]> {
  const rows = await sql.query<{ terms: number[]; sources: string[] }>(
    `select terms, sources from fact_index where space = $1 and terms && $2::integer[] and id <> all($4::text[])
     order by pinned desc, ordinal desc limit $3`,
    [space, terms, MOST_NEIGHBOURS, leaving.map(({ id }) => id)],
  );
  const [forgotten, frame] = [new Set(terms), new Set([...frameOf(speakers)].map(termOf))];
  return rows.map(({ terms: all, sources }) => {
    const words = [...new Set(all.slice(0, -DATE_TERMS))].filter((term) => !frame.has(term));
    return {
      shared: words.filter((term) => forgotten.has(term)),
      own: words.filter((term) => !forgotten.has(term)),
      sources,
    };
  });
}

interface HideCriteria {
  /** The messages that the forgotten memory came from. */
  ids: string[];
  terms?: number[];
  marks?: number[];
  since?: Instant;
  neighbours?: Neighbour[];
  /** Whom a room's fact is about, with the terms of their name. */
  about?: { userId: string; name: number[] } | undefined;
}

/**
 * Selects the turns that answered the users' lines in `repeating`. A room's line knows its turns by its cues. Once retention
 * has taken those, the next turn of each persona that it addressed stands in.
 */
const REPLIES_IN_ROOM = `select q.turn_id from repeating join cues q on message_id = id where author = 'user'
  union all select (select turn_id from messages where conversation_id = $1 and seq > r.seq and persona_id = addressee
      and deleted_at is null order by seq limit 1)
    from repeating r, unnest(to_personas) addressee where author = 'user' and not exists (select from cues where message_id = r.id)`;

/**
 * Finds the messages that state a memory, with the persona's replies to them, which may repeat them. Another user of a
 * room may say the same of themselves, so their line counts only if it is to or about the fact's user, or has a giveaway.
 */
async function messagesToHide(
  sql: Sql,
  space: Space,
  { ids, terms = [], marks = [], since = 0, neighbours = [], about }: HideCriteria,
): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    `with neighbours as materialized (
       select * from jsonb_to_recordset($7::jsonb) as (shared integer[], own integer[], sources text[])),
     alike as materialized (
       select id, turn_id, author, at, terms, seq, user_id, to_users, to_personas, array(select distinct term from unnest(terms) term where term = any($3)) as found
       from messages where conversation_id = $1 and (id = any($2) or terms && $3::integer[])),
     repeating as (
       select id, turn_id, author, seq, to_personas from alike where id = any($2)
         or ((cardinality(found) >= $5 or (author = 'persona' and at >= $6 and found && $4::integer[]))
           and (coalesce(user_id = $8, true) or $8 = any(to_users) or terms && $9::integer[] or found && $4::integer[])
           and not exists (select from neighbours where shared @> found and (alike.id = any(sources) or own && terms))))
     select id from messages where conversation_id = $1 and author <> 'system' and (id in (select id from repeating)
       or (author = 'persona' and (reply_to in (select id from repeating where author = 'user') or turn_id in (
         select turn_id from repeating where author = 'user' union all ${REPLIES_IN_ROOM}))))`,
    [
      space,
      ids,
      terms,
      marks,
      Math.max(1, Math.ceil(REPEAT_SHARE * terms.length)),
      since,
      JSON.stringify(neighbours),
      about?.userId ?? null,
      about?.name ?? [],
    ],
  );
  return rows.map(({ id }) => id);
}

/** All that goes when one memory of a conversation is forgotten. Working it out changes nothing. */
export interface Loss {
  facts: Fact[];
  messageIds: string[];
  /** The ids of facts that stay but lose their aliases, since the forgotten message may have given them. */
  losingAliases: string[];
  /** Hashes of a forgotten fact's words, which stay so that it is recognized later. A message leaves none. */
  terms: number[] | null;
}

/** A fact takes its copies with it, and the messages that state it. */
export async function lossOfFact(sql: Sql, fact: Fact, speakers: Speakers): Promise<Loss> {
  const terms = termsOf(fact.text, speakers);
  const alike = await sql.query<Fact>(
    `${FACT} where space = $1 and (terms @> $2::integer[] or terms @> $3::integer[])`,
    [fact.space, terms, terms.map(asLoreTerm)],
  );
  const isCopy = (other: Fact): boolean =>
    other.id !== fact.id && isSameSubject(other, fact) && saysTheSame(other.text, fact.text, speakers);
  const facts = [fact, ...alike.filter(isCopy)];
  const name = wordsOf(speakers.user ?? '', speakers.locale).map(termOf);
  const messageIds = await messagesToHide(sql, fact.space, {
    ids: facts.flatMap(({ sources }) => sources),
    terms,
    marks: giveaways(fact.text, speakers),
    since: fact.at,
    about: fact.userId === null ? undefined : { userId: fact.userId, name },
    neighbours: await neighboursOf(sql, fact.space, terms, speakers, facts),
  });
  return { facts, messageIds, losingAliases: [], terms };
}

/**
 * A message takes the facts that came from it. A fact that an operator added stays, although sleep may have found it
 * again in this message.
 */
export async function lossOfMessage(sql: Sql, space: Space, { id, at }: { id: string; at: Instant }): Promise<Loss> {
  const citing = await sql.query<Fact>(`${FACT} where space = $1 and $2 = any(sources)`, [space, id]);
  const stays = (fact: Fact): boolean => fact.origin === 'added' && (fact.at !== at || fact.pinned);
  return {
    facts: citing.filter((fact) => !stays(fact)),
    messageIds: await messagesToHide(sql, space, { ids: [id] }),
    losingAliases: citing.filter(stays).map((fact) => fact.id),
    terms: null,
  };
}

/** Deletes a loss's facts, and hides its messages from every model and search. */
export async function forget(tx: Sql, space: Space, { facts, messageIds, losingAliases, terms }: Loss): Promise<void> {
  await deleteFacts(
    tx,
    facts.map(({ id }) => id),
  );
  if (losingAliases.length > 0) await withdrawAliases(tx, losingAliases);
  await unindex(tx, 'messages', messageIds);
  await tx.query(
    `with hid as (update messages set hidden = true, terms = '{}' where id = any($1) returning id)
     delete from vectors where message_id in (select id from hid)`,
    [messageIds],
  );
  if (terms) await tx.query('insert into forgotten (conversation_id, terms) values ($1, $2)', [space, terms]);
}

/** Reads the messages of a loss that are not hidden yet, oldest first. */
export function messagesLost(sql: Sql, { messageIds }: Loss): Promise<PastMessage[]> {
  return sql.query(`${PAST_MESSAGE} where id = any($1) and not hidden order by seq`, [messageIds]);
}

/** Removes from a summary each sentence that shares a word with what was forgotten, unless it states a fact that stays. */
export async function withoutMention(
  sql: Sql,
  space: Space,
  summary: string | null,
  forgotten: string,
  speakers: Speakers,
): Promise<string | null> {
  if (!summary) return null;
  const terms = termsOf(forgotten, speakers);
  const neighbours = await neighboursOf(sql, space, terms, speakers);
  const stays = (sentence: string): boolean => {
    const words = new Set(termsOf(sentence, speakers));
    const found = terms.filter((term) => words.has(term));
    const isStatedBy = ({ shared, own }: Neighbour): boolean =>
      found.every((term) => shared.includes(term)) && own.some((term) => words.has(term));
    return found.length === 0 || neighbours.some(isStatedBy);
  };
  return sentencesOf(summary).filter(stays).join(' ') || null;
}

/**
 * Gives a function that tells whether a new fact repeats a forgotten one. Such a fact is allowed only if its own
 * messages state it again.
 */
export async function loadForgotten(
  sql: Sql,
  space: Space,
  speakers: Speakers,
): Promise<(text: string, sourceTexts: string[]) => boolean> {
  const rows = await sql.query<{ terms: number[] }>('select terms from forgotten where conversation_id = $1', [space]);
  const gists = rows.map(({ terms }) => new Set(terms));
  const hashed = (text: string): Set<number> =>
    new Set([...termsOf(text, speakers), ...termsOf(text, speakers, FIRST_FOLDING)]);
  return (text, sourceTexts) => {
    if (gists.length === 0) return false;
    const stated = hashed(text);
    const alike = gists.filter((gist) => coverage(gist, stated) >= REPEAT_SHARE);
    if (alike.length === 0) return false;
    const inSources = hashed(sourceTexts.join(' '));
    return alike.some((gist) => coverage(gist, inSources) < 0.5);
  };
}
