// Who speaks next in a room.
import type { Random, Respond } from '@kith/contracts';
import type { Addressees, Chosen, Member, NewLine, PastLine } from './types.ts';

/** The rules look back over this many lines. */
export const LINES_IN_VIEW = 40;

export interface RoomView {
  respond: Respond;
  cast: Member[];
  /** The latest lines, oldest first. */
  recent: PastLine[];
}

export interface Verdict extends Addressees {
  /** The personas that answer. One that is away answers when it is back. */
  answering: Chosen[];
  /** For a line that is for nobody: the first of these that is present speaks. */
  volunteers: Chosen[];
}

function named({ text, mentions, replyTo, personaId }: NewLine, cast: Member[]): Chosen[] {
  const words = new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  return cast.flatMap(({ id, name }): Chosen[] => {
    if (id === personaId) return [];
    if (mentions.includes(id)) return [{ personaId: id, why: 'mention' }];
    if (words.has(name.toLowerCase())) return [{ personaId: id, why: 'name' }];
    return replyTo?.personaId === id ? [{ personaId: id, why: 'reply' }] : [];
  });
}

/** Judges whom a user's line is for, and who answers it. */
export function whoAnswers(line: NewLine, { respond, cast, recent }: RoomView, _random: Random): Verdict {
  const partner = recent.findLast(({ toUsers }) => toUsers.includes(line.userId ?? ''))?.personaId;
  let chosen = named(line, cast);
  if (respond === 'all') chosen = cast.map(({ id }) => ({ personaId: id, why: 'all' }));
  else if (chosen.length === 0 && partner && respond !== 'mentioned') chosen = [{ personaId: partner, why: 'talking' }];
  return {
    toPersonas: chosen.map(({ personaId }) => personaId),
    toUsers: [],
    answering: respond === 'manual' ? [] : chosen,
    volunteers: [],
  };
}

/**
 * Judges whom a persona's line is for, and which other personas answer it. `answered` are the writers of the lines that
 * its turn answers.
 */
export function whoAnswersPersona(line: NewLine, { respond, cast, recent }: RoomView, answered: Addressees): Verdict {
  const chosen = named(line, cast);
  const toUsers = recent.flatMap(({ userId, name }) => (userId && name && line.text.includes(name) ? userId : []));
  const isNamed = chosen.length + toUsers.length > 0;
  return {
    ...(isNamed ? { toPersonas: chosen.map(({ personaId }) => personaId), toUsers: [...new Set(toUsers)] } : answered),
    answering: respond === 'manual' ? [] : chosen,
    volunteers: [],
  };
}
