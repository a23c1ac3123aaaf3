// A draft's trace names the messages of its prompt by `seq`. Their texts are read when the trace is, so a message that
// is gone or forgotten by then stays so.
import { lastingMessages, type Scene } from '@kith/brain';
import { iso } from '@kith/contracts';
import * as store from '@kith/store';
import type { Note } from '../conversation/trace.ts';
import type { Call } from '../models/ask.ts';

/** Gives a draft's entry for the trace. A prompt that is too long loses its oldest messages first. */
export function noteDraft(scene: Scene, { historyShown = 0, ...call }: Call, result: object): Note {
  const { history, pending } = scene;
  const shown = [...history.slice(history.length - historyShown), ...pending.slice(call.leftOut?.unseenMessages)];
  return {
    name: 'turn.drafted',
    data: { ...call, historySeqs: shown.map(({ seq }) => seq), ...result },
    lasting: { prompt: lastingMessages(scene, call.prompt), historySeqs: historyShown },
  };
}

const seqsOf = ({ data }: store.TraceEntry): number[] | undefined => data.historySeqs as number[] | undefined;

/** Names the writer of a room's line as the room's messages do. A direct chat's line has none of these fields. */
const speakerOf = ({ userId, personaId, speakerName }: store.Speaker): object =>
  userId || personaId ? { userId, personaId, name: speakerName } : {};

/** Gives each draft in a trace the messages of its prompt, as `history`. An entry that names none stays as it is. */
export async function withHistory(
  sql: store.Sql,
  conversationId: string,
  trace: store.TraceEntry[],
): Promise<store.TraceEntry[]> {
  const named = new Set(trace.flatMap((entry) => seqsOf(entry) ?? []));
  const lines = named.size > 0 ? await store.linesAt(sql, store.transcriptOf(conversationId), [...named]) : [];
  return trace.map((entry) => {
    const { historySeqs, ...data } = entry.data;
    if (!historySeqs) return entry;
    const own = new Set(seqsOf(entry));
    const history = lines.flatMap(({ id, seq, author, text, at, ...speaker }) =>
      own.has(seq) ? { id, author, ...speakerOf(speaker), text, at: iso(at) } : [],
    );
    return { ...entry, data: { ...data, history } };
  });
}
