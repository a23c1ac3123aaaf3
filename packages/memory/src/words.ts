import type { Instant } from '@kith/contracts';
import type { Sql } from '@kith/store';
import { DATE_TERMS, datesIn, type Language } from './dates.ts';
import { known, type Space } from './facts.ts';
import { bm25, type MessageMatch, rankMessages, weigh } from './ranking.ts';
import { termOf, wordsOf } from './terms.ts';

export interface Search {
  query: string;
  language: Language;
  now: Instant;
  /** Whose facts. */
  spaces: Space[];
  /** Whose messages, if any. */
  conversationId: string | null;
  names: { user: string | null; persona: string };
  /** For a turn: leaves out the messages that its prompt holds anyway. */
  skipNewest?: number;
  /** Of a longer query, only this many of the last terms count. */
  maxTerms?: number;
}

export const SEARCHABLE = "not hidden and status <> 'undelivered' and author <> 'system'";

/** A fact is the distilled form of messages, so it goes ahead of one that matches as well. A past one goes behind. */
const FACT_LIFT = 1.5;
const PAST_LIFT = 0.5;
/** A query that names one side is most often about what that side said. */
const SPEAKER_LIFT = 1.6;

const OWN_TERMS = `cardinality(terms) - ${DATE_TERMS}`;
const MATCHED = "array_to_string(array(select term from unnest(terms) term where term = any($1)), ' ')";

/** Scans one conversation's terms, and no index across conversations, so the others' size cannot slow it. Packed as text, since rows are slow to parse. */
const SCAN = `
  select * from
    (select count(*) as facts, coalesce(sum(${OWN_TERMS}), 0) as fact_length,
       string_agg(concat_ws(' ', id, ${OWN_TERMS}, (superseded_by is not null)::int, ${MATCHED}), ',') filter (where terms && $1) as fact_matches
     from fact_index where space = any($2) and ${known('$4')}) f,
    (select coalesce(sum(${OWN_TERMS}), 0) as message_length, string_agg((case author when 'user' then -seq else seq end)::text, ',') as sequence,
       string_agg(concat_ws(' ', seq, ${OWN_TERMS}, at, ${MATCHED}), ',') filter (where terms && $1) as message_matches
     from (select seq, at, author, terms from messages where conversation_id = $3 and ${SEARCHABLE} order by at desc, seq desc offset $5) own) m`;

interface Scan {
  facts: number;
  factLength: number;
  factMatches: string | null;
  messageLength: number;
  /** Every message's `seq`, newest first, and negative for the user's. */
  sequence: string | null;
  messageMatches: string | null;
}

function unpack(packed: string | null): { key: string; length: number; third: number; terms: number[] }[] {
  return (packed?.split(',') ?? []).map((row) => {
    const [key = '', length, third, ...terms] = row.split(' ');
    return { key, length: Number(length), third: Number(third), terms: terms.map(Number) };
  });
}

/** The two sides' names are no search words: each side says the other's, not its own. */
function readQuery({ query, language, names, maxTerms = 64 }: Search): {
  terms: number[];
  speaker: 'user' | 'persona' | null;
} {
  const words = wordsOf(query, language.locale);
  const [user, persona] = [names.user ?? '', names.persona].map((name) => wordsOf(name, language.locale)) as [
    string[],
    string[],
  ];
  const rest = [...words.filter((word) => !user.includes(word) && !persona.includes(word)), ...datesIn(query)];
  const [ofUser, ofPersona] = [user, persona].map((name) => name.some((word) => words.includes(word)));
  const terms = [...new Set(rest.length > 0 ? rest : words)].slice(-maxTerms).map(termOf);
  return { terms, speaker: ofUser === ofPersona || rest.length === 0 ? null : ofUser ? 'user' : 'persona' };
}

/** Scores by key: a fact's id, or a message's `seq`. */
export async function scoreByWords(sql: Sql, search: Search): Promise<Map<string, number>> {
  const { terms, speaker } = readQuery(search);
  const scores = new Map<string, number>();
  if (terms.length === 0) return scores;
  const [scan] = (await sql.query(SCAN, [
    terms,
    search.spaces,
    search.conversationId,
    search.now,
    search.skipNewest ?? 0,
  ])) as [Scan];

  const sequence = (scan.sequence?.split(',') ?? []).map(Number).reverse();
  const facts = unpack(scan.factMatches);
  // Both lists are in the same order, so one pass finds each match's place.
  let place = 0;
  const messages = unpack(scan.messageMatches)
    .reverse()
    .map(({ key, length, third: at, terms: own }): MessageMatch => {
      while (place < sequence.length && Math.abs(sequence[place] as number) !== Number(key)) place++;
      return { key, length, at, terms: own, place };
    });
  const size = scan.facts + sequence.length;
  const corpus = { size, meanLength: Math.max(1, (scan.factLength + scan.messageLength) / size) };
  const weights = weigh([...facts, ...messages], corpus);

  for (const { key, length, third: past, terms: own } of facts)
    scores.set(key, bm25(own, length / corpus.meanLength, weights) * (past ? PAST_LIFT : FACT_LIFT));
  for (const [at, score] of rankMessages(messages, corpus, weights)) {
    const seq = sequence[at];
    if (seq !== undefined)
      scores.set(
        String(Math.abs(seq)),
        score * (speaker && speaker !== (seq < 0 ? 'user' : 'persona') ? 1 / SPEAKER_LIFT : 1),
      );
  }
  return scores;
}
