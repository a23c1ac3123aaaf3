// Who takes up a line that is for nobody.
import { type Random, USUAL_TALKATIVENESS } from '@kith/contracts';
import { placeOfWords, scanOf } from '../lore/words.ts';
import { OPEN_CALL } from './english.ts';
import { isFor, isForNobody, isSame, type Talk } from './talk.ts';
import type { Member, NewLine, RoomView, Volunteer } from './types.ts';
import { asksQuestion } from './words.ts';

/** Among several people, a persona that wrote one of this many last lines does not speak up again. */
const RESTING_LINES = 4;
/** No more of a persona's keywords than this are checked against one line. */
const KEYWORDS_COUNTED = 5;
/** Keywords are looked for in this many characters at each end of a long line. */
const ENDS_SCANNED = 1000;
/** The persona that spoke last is drawn this much as often, so that the voices change. */
const LAST_SPEAKER_WEIGHT = 0.5;
/** With two people in the talk, a persona of the usual talkativeness takes up this share of each kind of line. */
const SHARE_TAKEN_UP = { openCall: 1, question: 0.5, remark: 0.15 };

interface Occasion {
  line: NewLine;
  spoken: string;
  room: RoomView;
  talk: Talk;
}

/** Makes a function that counts a persona's keywords in a line. The line is scanned only once a persona has any. */
function keywordCounter(spoken: string): (member: Member) => number {
  let scanned: { scan: ReturnType<typeof scanOf>; anchors: Set<string> } | undefined;
  return ({ keywords }) => {
    if (keywords.length === 0) return 0;
    if (!scanned) {
      const isLong = spoken.length > 2 * ENDS_SCANNED;
      const scan = scanOf(isLong ? [spoken.slice(0, ENDS_SCANNED), spoken.slice(-ENDS_SCANNED)] : [spoken]);
      scanned = { scan, anchors: new Set(scan.anchors) };
    }
    const { scan, anchors } = scanned;
    const likely = keywords.filter(({ anchor }) => anchors.has(anchor)).slice(0, KEYWORDS_COUNTED);
    return likely.filter(({ key }) => placeOfWords(key, scan, false) !== undefined).length;
  };
}

/** Tells whether the writer and another person have taken turns since a persona last spoke. */
function takesTurns({ line, talk: { lines } }: Occasion): boolean {
  const since = lines.slice(lines.findLastIndex(({ personaId }) => personaId !== null) + 1);
  const first = since.findIndex((past) => isSame(past, line));
  return first >= 0 && since.slice(first).some((past) => !isSame(past, line));
}

/** Gives the chance that a persona of the usual talkativeness takes up a line that has none of its keywords. */
function usualChance(occasion: Occasion): number {
  const { spoken, talk } = occasion;
  if (talk.people === 1) return 1;
  const others = talk.people - 1;
  if (OPEN_CALL.test(spoken)) return SHARE_TAKEN_UP.openCall / others;
  if (takesTurns(occasion)) return 0;
  return SHARE_TAKEN_UP[asksQuestion(spoken) ? 'question' : 'remark'] / others;
}

/** Finds the persona whose line, for the room or for the writer, is the room's latest. Its age does not matter. */
function followedIn({ line, room: { recent } }: Occasion): string | null {
  const last = recent.at(-1);
  return last && (isForNobody(last) || isFor(last, line)) ? last.personaId : null;
}

/** Lists those who would take up the line, the one with the best claim first. The list is empty if nobody would. */
export function volunteersFor(occasion: Occasion, random: Random): Volunteer[] {
  const { spoken, room, talk } = occasion;
  if (talk.partners.toUsers.length > 0 && !OPEN_CALL.test(spoken)) return [];
  const followed = followedIn(occasion);
  const resting = new Set(talk.people > 1 ? talk.lines.slice(-RESTING_LINES).map(({ personaId }) => personaId) : []);
  const lastSpeaker = room.recent.findLast(({ personaId }) => personaId !== null)?.personaId;
  const [chance, keywordsOf] = [usualChance(occasion), keywordCounter(spoken)];
  // All personas share one roll, so that a large cast speaks up no more often than a small one.
  const roll = random() * USUAL_TALKATIVENESS;

  function claimOf(member: Member): Omit<Volunteer, 'personaId'> | undefined {
    const { id, talkativeness } = member;
    if (roll >= talkativeness) return undefined;
    if (id === followed) return { why: 'follow_up', claim: Infinity };
    if (resting.has(id)) return undefined;
    const keywords = keywordsOf(member);
    if (keywords > 0) return { why: 'keyword', claim: 1 + keywords };
    return roll < chance * talkativeness ? { why: 'talkative', claim: talkativeness } : undefined;
  }

  const drawn = room.cast.flatMap((member) => {
    const claim = claimOf(member);
    if (!claim) return [];
    const weight = member.talkativeness * (member.id === lastSpeaker ? LAST_SPEAKER_WEIGHT : 1);
    // Sorting by this number is a draw by weight. Talkativeness alone gives no rank beyond that weight.
    const lot = random() ** (1 / weight);
    return { volunteer: { personaId: member.id, ...claim }, rank: Math.max(1, claim.claim), lot };
  });
  drawn.sort((a, b) => b.rank - a.rank || b.lot - a.lot);
  return drawn.map(({ volunteer }) => volunteer);
}
