// What a prompt shows of the messages that replies and reactions refer to.
import type { Scene, Spoken } from '@kith/brain';
import * as store from '@kith/store';

const MOST = { groups: 6, reactors: 3 };

/**
 * Gives the `seq` of the line that the persona's last reply followed or answered. That reply's draft was written after
 * this line, so it saw the reactions before it.
 */
function seenThrough({ room, persona }: store.Snapshot, latest: store.HistoryLine[]): number {
  const isTheirs = ({ author, personaId }: store.HistoryLine): boolean =>
    author === 'persona' && (!room || personaId === persona.id);
  const end = latest.findLastIndex(isTheirs);
  const before = latest.findLastIndex((line, index) => index < end && !isTheirs(line));
  const line = latest[before];
  return line ? (latest[before + 1]?.quote?.seq ?? line.seq) : 0;
}

/** Reads the reactions that the persona has yet to see. A chat with none costs no query. */
export async function loadReactions(
  sql: store.Sql,
  snapshot: store.Snapshot,
  latest: store.HistoryLine[],
  reactedSeq: number | null | undefined,
): Promise<Scene['reactions']> {
  const { conversation, room, persona, participants } = snapshot;
  const seq = seenThrough(snapshot, latest);
  if ((reactedSeq ?? 0) <= seq) return undefined;
  const groups = await store.reactionsAfter(sql, conversation.id, { seq, personaId: persona.id }, MOST);
  const userIds = groups.flatMap(({ reactors }) =>
    reactors.flatMap(({ author, reactorId }) => (author === 'user' ? reactorId : [])),
  );
  const names = room ? await store.namesInRoom(sql, room.key, userIds) : undefined;
  return groups
    .filter(({ quote }) => quote.seq > participants.persona.refusedSeq)
    .map(({ reactors, ...group }) => ({
      ...group,
      by: reactors.map(({ author, reactorId: id }) =>
        author === 'user' ? { author, userId: id, speakerName: names?.get(id) ?? null } : { author, personaId: id },
      ),
    }));
}

/** Takes out the quotes of a room's lines up to the one at which the persona's model last refused a prompt. */
export function withoutRefusedQuotes<Line extends store.HistoryLine>(lines: Line[], refusedSeq: number): Line[] {
  return lines.map((line) => (line.quote && line.quote.seq <= refusedSeq ? { ...line, quote: null } : line));
}

/** Lists those whom a room's quotes and reactions name. */
export function referredSpeakers(lines: store.HistoryLine[], reactions: Scene['reactions'] = []): Spoken[] {
  return [...lines.flatMap(({ quote }) => quote ?? []), ...reactions.flatMap(({ quote, by }) => [quote, ...by])];
}
