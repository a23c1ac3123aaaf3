// Who speaks next in a room. docs/who-speaks.md has these rules in words.
import type { Instant, Random } from '@kith/contracts';
import { OPEN_CALL } from './english.ts';
import { pointedAt } from './named.ts';
import { addresseesOf, isForNobody, type Talk, talkOf } from './talk.ts';
import type { Addressees, Chosen, NewLine, Pointed, RoomView, Verdict, Why, Writer } from './types.ts';
import { volunteersFor } from './volunteers.ts';
import { asksQuestion, spokenPartOf } from './words.ts';

/** Among more people than this, a writer's next line is as often a remark to the room as more for the same persona. */
const SMALL_GROUP = 3;

const SILENCE: Verdict = { toPersonas: [], toUsers: [], answering: [], volunteers: [] };

const allFor = (why: Why, personaIds: string[]): Chosen[] => personaIds.map((personaId) => ({ personaId, why }));

const toThose = ({ toPersonas, toUsers }: Addressees, why: Why): Verdict => ({
  ...SILENCE,
  toPersonas,
  toUsers,
  answering: allFor(why, toPersonas),
});

const toPointed = (pointed: Pointed[]): Verdict => ({
  ...SILENCE,
  ...addresseesOf(pointed),
  answering: pointed.flatMap(({ personaId, why }) => (personaId === null ? [] : { personaId, why })),
});

/** Leaves out the line's writer and the personas that have left the room. In `manual` nobody answers. */
function allowed(verdict: Verdict, line: NewLine, { respond, cast }: RoomView): Verdict {
  const isOther = (id: string): boolean => id !== line.personaId && cast.some((member) => member.id === id);
  const answers = ({ personaId }: Chosen): boolean => respond !== 'manual' && isOther(personaId);
  return {
    toPersonas: verdict.toPersonas.filter(isOther),
    toUsers: verdict.toUsers,
    answering: verdict.answering.filter(answers),
    volunteers: verdict.volunteers.filter(answers),
  };
}

/** Judges a user's line that points at nobody by the talk that it joins. */
function byTalk({ lines, people, unanswered, continued }: Talk, waiting: string[]): Verdict {
  const last = lines.at(-1);
  // Whatever a persona says in front of one person, that person may answer.
  const answered = people === 1 && last?.personaId ? last : unanswered;
  if (answered) return toThose(addresseesOf([answered]), 'talking');
  if (!continued) return SILENCE;
  const answering = allFor('burst', [...new Set([...continued.toPersonas, ...waiting])]);
  return { ...(people <= SMALL_GROUP ? toThose(continued, 'burst') : SILENCE), answering };
}

/**
 * Judges whom a user's line is for, and who answers it. `waiting` are the personas that have yet to answer the same
 * user's line before.
 */
export function whoAnswers(line: NewLine, room: RoomView, waiting: string[], random: Random): Verdict {
  const everyone = (): Addressees => ({ toPersonas: room.cast.map(({ id }) => id), toUsers: [] });
  if (room.respond === 'all') return toThose(everyone(), 'all');
  const spoken = spokenPartOf(line.text);
  const pointed = pointedAt(line, spoken, room);
  if (pointed.length > 0 || room.respond === 'mentioned') return allowed(toPointed(pointed), line, room);

  const talk = talkOf(line, room.recent);
  const judged = allowed(byTalk(talk, waiting), line, room);
  if (!OPEN_CALL.test(spoken) && (judged.answering.length > 0 || !isForNobody(judged))) return judged;

  // A persona that is talking with the writer has the first claim to a call to the room. Others step in if it is away.
  const partners = judged.answering.slice(0, 1).map((chosen) => ({ ...chosen, claim: Infinity }));
  const others = volunteersFor({ line, spoken, room, talk }, random).filter(
    ({ personaId }) => personaId !== partners[0]?.personaId,
  );
  return allowed({ ...SILENCE, answering: judged.answering, volunteers: [...partners, ...others] }, line, room);
}

/**
 * Lists the personas that may answer a crisis which no rule gave to one, the latest speaker first. The list is empty
 * unless the writer is the only person in the talk, who then gets an answer as in a direct chat.
 */
export function whoAnswersCrisis(line: Writer & { at: Instant }, { respond, cast, recent }: RoomView): string[] {
  if (respond !== 'natural' || talkOf(line, recent).people > 1) return [];
  const lastLineOf = (id: string): number => recent.findLastIndex(({ personaId }) => personaId === id);
  return cast.map(({ id }) => id).sort((a, b) => lastLineOf(b) - lastLineOf(a));
}

/**
 * Judges whom a persona's line is for, and which other personas answer it. `answered` are the writers of the lines that
 * its turn answers. A line that answers none goes on with the talk that the persona is in.
 */
export function whoAnswersPersona(line: NewLine, room: RoomView, answered: Addressees): Verdict {
  const spoken = spokenPartOf(line.text);
  const pointed = toPointed(pointedAt(line, spoken, room));
  // A reply that brings in another persona is still a reply to its users.
  if (!isForNobody(pointed))
    return allowed(pointed.toUsers.length > 0 ? pointed : { ...pointed, toUsers: answered.toUsers }, line, room);

  const { toPersonas, toUsers } = isForNobody(answered) ? talkOf(line, room.recent).partners : answered;
  if (room.respond === 'mentioned') return { ...SILENCE, toUsers };
  const asked = asksQuestion(spoken) && toUsers.length === 0 ? toPersonas : [];
  return allowed({ ...SILENCE, toPersonas, toUsers, answering: allFor('question', asked) }, line, room);
}
