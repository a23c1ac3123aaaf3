// Whom a line points at by itself: by a mention, a name or a reply.
import { namesOf } from './members.ts';
import { type Bearer, type Naming, namingsIn } from './names.ts';
import { isFor, isSame } from './talk.ts';
import type { NewLine, PastLine, Pointed, RoomView, Writer } from './types.ts';

/** Lists the personas, and the users who wrote the latest lines under the name that each last went by. */
function bearersIn({ cast, recent }: RoomView): Bearer[] {
  const users = new Map(recent.flatMap(({ userId, name }) => (userId === null ? [] : [[userId, name] as const])));
  return [
    ...cast.map(({ id, names }) => ({ personaId: id, userId: null, names })),
    ...[...users].map(([userId, name]) => ({ personaId: null, userId, names: namesOf(userId, name ?? userId) })),
  ];
}

/**
 * Chooses among those who share a name. Personas that share one are all meant. If a user has it too, it means the one
 * whom the line replies to, or else the one who last talked with the writer, or else the one who spoke last.
 */
function meantAmong(bearers: Writer[], line: NewLine, recent: PastLine[]): Writer[] {
  if (bearers.length < 2 || bearers.every(({ personaId }) => personaId !== null)) return bearers;
  const standing = (bearer: Writer): number[] => [
    Number(line.replyTo !== null && isSame(bearer, line.replyTo)),
    recent.findLastIndex(
      (past) => (isSame(past, bearer) && isFor(past, line)) || (isSame(past, line) && isFor(past, bearer)),
    ),
    recent.findLastIndex((past) => isSame(past, bearer)),
  ];
  const ranked = bearers.map((bearer) => ({ bearer, ranks: standing(bearer) }));
  ranked.sort((a, b) => b.ranks.map((rank, at) => rank - (a.ranks[at] ?? 0)).find(Boolean) ?? 0);
  return ranked.slice(0, 1).map(({ bearer }) => bearer);
}

/** An id that a persona has means that persona. Any other is taken for a user's, who need not have written yet. */
function mentionedIn({ mentions }: NewLine, { cast }: RoomView): Writer[] {
  return [...new Set(mentions)].map((id) =>
    cast.some((member) => member.id === id) ? { personaId: id, userId: null } : { personaId: null, userId: id },
  );
}

/**
 * Lists those whom a line points at, once each and never its writer. A line that speaks to someone is not also for those
 * whom it only speaks of. Nor is a reply to a person.
 */
export function pointedAt(line: NewLine, spoken: string, room: RoomView): Pointed[] {
  const isOther = (one: Writer): boolean => !isSame(one, line);
  const mentioned = mentionedIn(line, room).filter(isOther);
  const isMentioned = (bearer: Writer): boolean => mentioned.some((one) => isSame(one, bearer));
  const namings = namingsIn(spoken, bearersIn(room)).filter(({ bearers }) => !bearers.some(isMentioned));
  const meantBy = (counts: (naming: Naming) => boolean): Writer[] =>
    namings.filter(counts).flatMap(({ bearers }) => meantAmong(bearers.filter(isOther), line, room.recent));

  const pointed = new Map<string, Pointed>();
  function add(why: Pointed['why'], writers: Writer[]): void {
    for (const { personaId, userId } of writers) {
      const key = personaId === null ? `user ${userId}` : `persona ${personaId}`;
      if (!pointed.has(key)) pointed.set(key, { personaId, userId, why });
    }
  }
  add('mention', mentioned);
  add(
    'name',
    meantBy(({ isCall }) => isCall),
  );
  if (pointed.size > 0) return [...pointed.values()];

  const repliedTo = line.replyTo && isOther(line.replyTo) ? [line.replyTo] : [];
  add('reply', repliedTo);
  // People choose their own names, so a word in the middle of a line is not taken to address one of them.
  const inPassing = ({ bearers, endsLine }: Naming): boolean => endsLine || bearers.some(({ personaId }) => personaId);
  if (!repliedTo.some(({ userId }) => userId !== null)) add('name', meantBy(inPassing));
  return [...pointed.values()];
}
