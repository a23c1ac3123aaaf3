import type { Instant } from '@kith/contracts';
import { sentencesOf } from '@kith/core';
import type { Sql } from '@kith/store';
import { deleteFacts, FACT, type Fact, type Space } from './facts.ts';
import { coverage, gistOf } from './likeness.ts';
import { termOf } from './terms.ts';

/** The two sides' names, and the language of the conversation. */
export interface Speakers {
  names: string[];
  locale: string;
}

/** A message that has this much of a fact's words tells it again. */
const RETELLS = 0.6;

/** Names and numbers, any one of which gives a fact away when the persona repeats it. Its date does not. */
function giveaways(text: string, { names, locale }: Speakers): Set<string> {
  const marked = text.replace(/\d{4}-\d\d-\d\d/g, '').match(/(?<=[\p{L}\p{N},] )\p{Lu}[\p{L}\p{N}]+|\p{N}{3,}/gu) ?? [];
  return gistOf(marked.join(' '), names, locale);
}

interface Telling {
  ids: string[];
  gist?: Set<string>;
  marks?: Set<string>;
  since?: Instant;
}

/** Hides messages from every model and search, with the persona's replies to them, which may repeat them. */
async function hideMessages(
  tx: Sql,
  space: Space,
  { ids, gist = new Set(), marks = new Set(), since = 0 }: Telling,
): Promise<void> {
  const [words, marked] = [gist, marks].map((set) => [...set].map(termOf));
  await tx.query(
    `with telling as (
       select id, turn_id, author from messages where conversation_id = $1 and (id = any($2)
         or (author = 'persona' and at >= $6 and terms && $4::integer[])
         or (terms && $3::integer[] and (select count(distinct term) from unnest(terms) term where term = any($3)) >= $5))),
     hid as (
       update messages set hidden = true, terms = '{}' where conversation_id = $1 and author <> 'system' and (id in (select id from telling)
         or (author = 'persona' and turn_id in (select turn_id from telling where author = 'user'))) returning id)
     delete from vectors where message_id in (select id from hid)`,
    [space, ids, words, marked, Math.ceil(RETELLS * gist.size), since],
  );
}

/** Deletes a fact with those that have all of its words, and hides what told them. Only hashes stay, to know it again. */
export async function forgetFact(tx: Sql, fact: Fact, speakers: Speakers): Promise<void> {
  const gist = gistOf(fact.text, speakers.names, speakers.locale);
  const terms = [...gist].map(termOf);
  const copies =
    gist.size < 2
      ? []
      : await tx.query<Fact>(`${FACT} where space = $1 and terms @> $2::integer[]`, [fact.space, terms]);
  const facts = [fact, ...copies];
  await deleteFacts(
    tx,
    facts.map(({ id }) => id),
  );
  await hideMessages(tx, fact.space, {
    ids: facts.flatMap(({ sources }) => sources),
    gist,
    marks: giveaways(fact.text, speakers),
    since: fact.at,
  });
  await tx.query('insert into forgotten (conversation_id, terms) values ($1, $2)', [fact.space, terms]);
}

/** Hides a message, and deletes the facts that came from it. Gives their texts. */
export async function forgetMessage(tx: Sql, space: Space, id: string): Promise<string[]> {
  const derived = await tx.query<Fact>(`${FACT} where space = $1 and $2 = any(sources)`, [space, id]);
  await deleteFacts(
    tx,
    derived.map((fact) => fact.id),
  );
  await hideMessages(tx, space, { ids: [id] });
  return derived.map(({ text }) => text);
}

/** A summary without each sentence that shares a word with what is forgotten. */
export function withoutMention(summary: string | null, forgotten: string, { names, locale }: Speakers): string | null {
  const gist = gistOf(forgotten, names, locale);
  const sentences = sentencesOf(summary ?? '');
  return sentences.filter((sentence) => coverage(gist, gistOf(sentence, names, locale)) === 0).join(' ') || null;
}

/** Gives a test for facts that were forgotten. One may come back only if its own messages tell it anew. */
export async function loadForgotten(
  sql: Sql,
  space: Space,
  { names, locale }: Speakers,
): Promise<(text: string, sourceTexts: string[]) => boolean> {
  const rows = await sql.query<{ terms: number[] }>('select terms from forgotten where conversation_id = $1', [space]);
  const gists = rows.map(({ terms }) => new Set(terms.map(String)));
  const hashed = (text: string): Set<string> =>
    new Set([...gistOf(text, names, locale)].map((word) => String(termOf(word))));
  return (text, sourceTexts) =>
    gists.some(
      (gist) => coverage(gist, hashed(text)) >= RETELLS && coverage(gist, hashed(sourceTexts.join(' '))) < 0.5,
    );
}
