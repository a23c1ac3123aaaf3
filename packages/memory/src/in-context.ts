import type { Sql } from '@kith/store';
import type { Search } from './query.ts';
import type { Hit } from './search.ts';
import { SEARCHABLE } from './skipping.ts';

const LEAD_CHARACTERS = 160;

const LEADS = `select given.seq, lead from unnest($2::bigint[]) given (seq), lateral (
  select right(text, ${LEAD_CHARACTERS}) as lead from messages m
  where conversation_id = $1 and m.seq < given.seq and ${SEARCHABLE} order by m.seq desc limit 1) before`;

/**
 * Gives the texts of hits as a reranker should read them. A message gets its speaker's name and the end of the message
 * before it, since "about five years" answers nothing by itself.
 */
export async function inContext(sql: Sql, { conversationId, names }: Search, hits: Hit[]): Promise<string[]> {
  const seqs = hits.flatMap((hit) => (hit.kind === 'message' && hit.conversationId === conversationId ? hit.seq : []));
  const rows = seqs.length === 0 ? [] : await sql.query<{ seq: number; lead: string }>(LEADS, [conversationId, seqs]);
  const leads = new Map(rows.map(({ seq, lead }) => [seq, lead]));
  return hits.map((hit) => {
    if (hit.kind === 'fact') return hit.text;
    const name = hit.speakerName ?? (hit.author !== 'operator' && names[hit.author === 'user' ? 'user' : 'persona']);
    return [hit.conversationId === conversationId && leads.get(hit.seq), name ? `${name}: ${hit.text}` : hit.text]
      .filter(Boolean)
      .join('\n');
  });
}
