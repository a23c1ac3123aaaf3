import { clipped } from '@kith/brain';
import { type Caller, found, KithError, type Regeneration, type Result, SECOND } from '@kith/contracts';
import type { Turn } from '@kith/core';
import * as store from '@kith/store';
import { digestOf, reusedClientId } from '../conversation/client-ids.ts';
import { type LockedConversation, withConversationIfExists } from '../conversation/lock.ts';
import { saveTurns } from '../conversation/save.ts';
import { reachedLimit } from '../conversation/state/allowance.ts';
import { sentThisMinute } from '../conversation/state/rate.ts';
import type { Engine } from '../engine.ts';
import { checkBudgets } from '../models/budget.ts';
import { refusalOf } from '../openers/request.ts';
import { applyToTurn } from '../transition/apply.ts';
import { countAgainstLimits } from '../turn/accept.ts';
import { type OldText, retireCopies } from './copies.ts';
import { removeMessages } from './delete.ts';
import type { Retired } from './retire.ts';
import { undoReply } from './undo.ts';

/** The model is shown this much of each deleted bubble. */
const SHOWN_CHARACTERS = 300;

const refused = (why: string): KithError =>
  new KithError('turn_not_regenerable', `This turn cannot be regenerated: ${why}.`);

/** Gives a turn's bubbles if they are the newest reply. In a room, other speakers' lines may have followed. */
async function newestReply({ tx, conversation, room, persona }: LockedConversation, turn: Turn): Promise<Retired> {
  const latest = await store.latestLines(tx, conversation.id);
  const lines = room ? latest.filter(({ personaId }) => personaId === persona.id) : latest;
  const own = lines.filter(({ author, turnId }) => author === 'persona' && turnId === turn.id);
  if (turn.progress.sent === 0) throw refused(turn.endedAt === null ? 'it has sent nothing yet' : 'it sent no bubble');
  if (own.length === 0) throw refused('its reply was deleted, was regenerated already, or is not the newest');
  if (lines[0] !== own[0]) throw refused(`${room ? 'the persona has spoken' : 'a message has come'} after its reply`);
  const bubbles = await Promise.all(own.reverse().map(({ id }) => store.findMessage(tx, id)));
  return bubbles as Retired;
}

/** Refuses to delete a reply if its replacement could not follow at once. */
async function checkCanAnswer(locked: LockedConversation, old: Turn): Promise<void> {
  const { tx, seat, turn: open, persona, conversation, room, now } = locked;
  if (seat.failedTurnId || (open && (open.id !== old.id || open.progress.nextTurnId)))
    throw refused('the persona has a later turn to finish');
  if (persona.paused || conversation.paused) throw refused('the persona or the chat is paused');
  if (old.trigger === 'opener' && refusalOf(locked)) throw refused('it is an opener, and none may be sent here now');
  const over = await checkBudgets(locked, tx);
  if (over)
    throw new KithError('over_budget', over.message, { retryAfterSeconds: Math.ceil((over.until - now) / SECOND) });
  if (room) return;
  const [sent, reached] = await Promise.all([sentThisMinute(locked), reachedLimit(locked)]);
  countAgainstLimits(locked, { sent, reached }, { crisis: null, callerFloods: false });
}

/** Deletes a reply, which ends its turn if that is still sending, and opens the turn that answers again. */
async function replaceReply(
  locked: LockedConversation,
  old: Turn,
  bubbles: Retired,
  instruction: string | null,
): Promise<Turn> {
  const { tx, seat, room } = locked;
  await removeMessages(locked, bubbles);
  const texts = bubbles.map(({ text }) => clipped(text, SHOWN_CHARACTERS));
  await applyToTurn(locked, { type: 'regenerate', turn: old, texts, instruction });
  const next = locked.turn as Turn;
  const handedOver = await store.handOverSettled(tx, seat.id, old.id, next.id);
  locked.unsettled = undefined;
  if (handedOver === 0 && !old.progress.opening && !old.progress.urgent)
    throw refused('the messages that it answered were deleted or forgotten');
  await undoReply(locked, old, next);
  // The new reply starts a new talk among the personas, as a request does.
  if (room) room.relayed = {};
  return next;
}

/** Has a persona answer again in place of its newest reply. A repeat of a client id gets the first answer. */
export async function regenerateTurn(
  engine: Engine,
  id: string,
  { instruction, clientId }: Regeneration,
  caller: Caller,
): Promise<Result<{ turnId: string }>> {
  const { conversationId } = found(await store.findTurn(engine.db, id), 'turn', id);
  if (caller.role === 'user' && instruction !== undefined)
    throw new KithError('forbidden', 'A token may not set instruction.');
  if (caller.role === 'user' && store.isInRoom(conversationId))
    throw new KithError('forbidden', 'A token may not regenerate a reply in a room, since others have read it.');

  const result = await withConversationIfExists(
    engine,
    conversationId,
    async (locked): Promise<{ turnId: string; text?: OldText }> => {
      const { tx, seat, room, now } = locked;
      const digest = digestOf(['regenerate', id, instruction]);
      const first = clientId === undefined ? undefined : await store.findNamedTurn(tx, seat.id, clientId);
      if (first && first.digest !== digest) throw reusedClientId(clientId);
      if (first) return { turnId: first.id };

      const old = found(await store.findTurn(tx, id), 'turn', id);
      const bubbles = await newestReply(locked, old);
      await checkCanAnswer(locked, old);
      const next = await replaceReply(locked, old, bubbles, instruction ?? null);
      saveTurns(locked);
      // The old turn's trace has the reply. It goes with this commit, since a repeat of the request deletes nothing.
      await store.deleteTracesOf(tx, [id], null);
      if (clientId !== undefined) await store.nameTurn(tx, next.id, clientId, digest);
      return { turnId: next.id, text: { message: bubbles[0], until: now, room } };
    },
  );
  const { value, due } = found(result, 'turn', id);
  if (value.text) due.push(...(await retireCopies(engine, value.text)));
  return { value: { turnId: value.turnId }, due };
}
