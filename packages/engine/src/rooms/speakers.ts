// Asks the rules who answers a user's line, and gives it to them.
import { LINES_IN_VIEW, type Member, type NewLine, presenceAt, type Verdict, whoAnswers } from '@kith/core';
import * as store from '@kith/store';
import { keysOf, seatsOf } from '../conversation/seats.ts';
import { isOn } from '../models/call.ts';
import { answerUnclaimedCrisis } from '../safety/alarm.ts';
import { cuePersonas } from '../transition/apply.ts';
import { membersOf } from '../transition/members.ts';
import type { LockedRoom } from './lock.ts';
import { isBeingChosenFor, orderTieBreak } from './tie.ts';

/** This many volunteers are looked at first, since each costs a read of its seat. A model chooses among no more. */
const SHORT_LIST = 3;

/** What the rules need to know of a room, for a line of the user in view. */
interface Company {
  cast: Member[];
  recent: store.RecentLine[];
  /** The ids of the personas that have yet to answer this user's line before. */
  waiting: string[];
}

export async function companyOf(locked: LockedRoom): Promise<Company> {
  const { tx, room, user } = locked;
  const [cast, recent, seatIds] = await Promise.all([
    membersOf(locked, room),
    room.respond === 'all' ? [] : store.recentLines(tx, room.key, LINES_IN_VIEW),
    room.respond === 'natural' ? store.seatsYetToAnswer(tx, room.key, user.id) : [],
  ]);
  const waiting = seatIds.flatMap((id) => room.cast.find(({ key }) => id === store.seatIdOf(room.key, key))?.id ?? []);
  return { cast, recent, waiting };
}

export function judgeLine({ engine, room }: LockedRoom, line: NewLine, { cast, recent, waiting }: Company): Verdict {
  return whoAnswers(line, { respond: room.respond, cast, recent }, waiting, engine.random);
}

/** Keeps the volunteers that are here now. Nobody comes back later to a line that was for nobody. */
async function presentAmong(locked: LockedRoom, volunteers: Verdict['volunteers']): Promise<Verdict['volunteers']> {
  const ids = volunteers.map(({ personaId }) => personaId);
  const seats = locked.conversation.paused ? [] : await seatsOf(locked, keysOf(locked.room, ids));
  const present = seats.filter(({ persona, life, now }) => !persona.paused && presenceAt(life, now).mode === 'online');
  return volunteers.filter(({ personaId }) => present.some(({ persona }) => persona.id === personaId));
}

async function shortListOf(locked: LockedRoom, volunteers: Verdict['volunteers']): Promise<Verdict['volunteers']> {
  const best = await presentAmong(locked, volunteers.slice(0, SHORT_LIST));
  return best.length > 0 ? best : (await presentAmong(locked, volunteers.slice(SHORT_LIST))).slice(0, SHORT_LIST);
}

/** Gives a stored line to one volunteer, or else to those who answer it. An urgent line waits for no model to choose. */
export async function handOut(
  locked: LockedRoom,
  message: store.MessageRow,
  { answering, volunteers, recent, urgent }: Verdict & Pick<Company, 'recent'> & { urgent: boolean },
): Promise<void> {
  const { room, user } = locked;
  const present = await shortListOf(locked, volunteers);
  const [first] = present;
  if (first && !urgent && isOn(locked, 'speaker')) {
    const ownLines = recent.filter(({ userId }) => userId === user.id);
    if (await isBeingChosenFor(locked, ownLines)) return;
    const tied = present.filter(({ why, claim }) => why === first.why && claim === first.claim);
    const ids = tied.map(({ personaId }) => personaId);
    if (tied.length > 1)
      return orderTieBreak(locked, { seq: message.seq, why: first.why, personaKeys: keysOf(room, ids) });
  }
  if (urgent && !first && answering.length === 0) return answerUnclaimedCrisis(locked, room, [message]);
  await cuePersonas(locked, first ? [first] : answering, message, { userId: user.id, hop: 0, urgent });
}
