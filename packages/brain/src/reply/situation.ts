import { DAY, MINUTE } from '@kith/contracts';
import { instantAt, localTime, minutesOf } from '@kith/core';
import { filesNote } from '../files.ts';
import { clipped, dayLabel, quoted, timeLabel } from '../quoting.ts';
import type { Scene } from '../scene.ts';
import { actionFields } from './actions.ts';
import { calendarFields } from './calendar.ts';
import { SILENCE } from './clean/pipeline.ts';
import { mediaFields } from './media.ts';
import { memoryFields } from './memories.ts';
import { reactionFields } from './reactions.ts';
import { crisisNote, ROOM_WORDS } from './room.ts';
import { stateFields } from './state.ts';

/** Describes this turn to the model as one line of JSON. Each field is a section, and an undefined one is left out. */
export function situation(scene: Scene): string {
  const { persona, room, now, presence, pending, opening, skimmed = [] } = scene;
  const waitedMinutes = Math.round((now - (pending[0]?.at ?? now)) / MINUTE);
  return quoted({
    from: 'kith',
    now: `${timeLabel(now, persona.timezone)} (${persona.timezone})`,
    youAre: {
      doing: presence.reason ?? 'nothing in particular',
      details: presence.block?.description,
      busy: presence.mode !== 'online',
      until: presence.until === null ? undefined : localTime(presence.until, persona.timezone).time,
    },
    whatHappenedToYouLately: unlessEmpty(happenings(scene)),
    ...userFields(scene),
    care: careNotes(scene),
    aboutAttachments: filesNote(scene),
    yourLastDraftWasHeldBackBecause: scene.vetoReason,
    ...memoryFields(scene),
    ...stateFields(scene),
    ...reactionFields(scene),
    ...mediaFields(scene),
    [room ? 'minutesYouKeptThemWaiting' : 'minutesYouKeptTheUserWaiting']:
      waitedMinutes >= 2 ? waitedMinutes : undefined,
    youWereAboutToSayButNeverSent: unlessEmpty(scene.unsent),
    yourReplyWasDeleted: scene.replaced?.length ? { reply: scene.replaced, how: REGENERATE } : undefined,
    [room ? 'yourLastDraftRepeatedALine' : 'yourLastDraftRepeatedYou']: scene.repeated && {
      draft: scene.repeated,
      how: REWRITE,
    },
    ...(room
      ? { olderLinesToAnswerInShort: unlessEmpty(skimmed) }
      : { olderUnreadTextsOfTheUserInShort: unlessEmpty(skimmed.map(({ text }) => text)) }),
    evenOlderUnreadTextsThatYouCannotSee: scene.unseen,
    operatorNotes: unlessEmpty(scene.context),
    youWriteFirst:
      opening && (opening.requestSeq || ((!opening.isReport || opening.reason) && pending.length === 0))
        ? { how: room ? ROOM_WORDS.opening : OPENING, why: opening.reason ?? undefined }
        : undefined,
    ...actionFields(scene),
  });
}

/** Describes the user. A room has no one user, so it gets only the clock that a reminder would be set by. */
function userFields(scene: Scene): object {
  const { persona, user, room, now } = scene;
  const usersClock = timeLabel(now, user.timezone);
  if (room) return { usersClock: user.name && setsReminders(scene) ? { [user.name]: usersClock } : undefined };
  return {
    userName: user.name ?? undefined,
    usersClock: usersClock !== timeLabel(now, persona.timezone) || setsReminders(scene) ? usersClock : undefined,
    youHaveKnownTheUserFor: spanOf(now - user.metAt),
    ...calendarFields(scene),
  };
}

const unlessEmpty = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

const setsReminders = ({ actions }: Scene): boolean => actions.some(({ name }) => name === 'set_reminder');

const SPANS = [
  { unit: 'years', days: 365 },
  { unit: 'months', days: 30 },
  { unit: 'weeks', days: 7 },
  { unit: 'days', days: 1 },
];

/** Words a time as roughly as a person would. */
function spanOf(ms: number): string {
  const span = SPANS.find(({ days }) => ms >= 2 * days * DAY);
  return span ? `${Math.floor(ms / DAY / span.days)} ${span.unit}` : ms >= DAY ? 'a day' : 'less than a day';
}

const MOST_HAPPENINGS = 3;

/** Lists what happened in the latest blocks that have ended. A later block's happening is not known yet. */
function happenings({ days, now, persona }: Scene): string[] {
  const ended = days.flatMap(({ date, blocks }) =>
    blocks.flatMap(({ start, end, description }) => {
      if (!description) return [];
      const minute = minutesOf(end) + (end <= start ? 1440 : 0);
      return instantAt(date, minute, persona.timezone) <= now ? { date, start, description } : [];
    }),
  );
  // A routine has the same descriptions each day, and a block that was cut in two has its description twice.
  return ended
    .filter(({ description }, index) => ended.findLastIndex((later) => later.description === description) === index)
    .slice(-MOST_HAPPENINGS)
    .map(({ date, start, description }) => `${dayLabel(date).split(' ')[0]} ${start}: ${clipped(description, 200)}`);
}

export const careNotes = ({ crisis, user, room }: Scene): string[] | undefined =>
  unlessEmpty([
    ...(crisis ? [room ? crisisNote(room) : CRISIS] : []),
    ...(user.minor ? [room ? ROOM_WORDS.minor : MINOR] : []),
  ]);

// The situation includes each of the next five notes only in a turn that it applies to.

const CRISIS =
  'The user may be at risk and has just been sent a helpline. Whatever you were doing, you are here for them now.';
const MINOR = 'The user is a minor. Nothing romantic or sexual, and nothing unsuited to a child.';
const REWRITE = 'Write something new. If it is still the true answer, say the same in other words.';
const REGENERATE = 'Write a different one in its place. Do not repeat it, and do not mention it.';
const OPENING = `Nobody has written to you: you write first. Be brief, and never guilt the user for being quiet. If you have nothing worth saying, give only ${SILENCE}.`;
