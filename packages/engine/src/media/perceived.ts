// What follows, under the conversation's lock, once a file has been opened or has failed to open.
import type { Attachment } from '@kith/contracts';
import { asksToStop, fileKindOf, isBeingPerceived } from '@kith/core';
import { messageTerms, saveMessageTerms } from '@kith/memory';
import * as store from '@kith/store';
import { keeperOf, spacesOf } from '../conversation/audience.ts';
import { causeOfLine, emitEvent } from '../conversation/events.ts';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import { everySeat } from '../conversation/seats.ts';
import { allowOpeners } from '../conversation/state/openers.ts';
import { addToTrace } from '../conversation/trace.ts';
import { embedLater } from '../memory/embed.ts';
import { alarm } from '../safety/alarm.ts';
import { raiseCrisis } from '../safety/crisis.ts';
import { orderFileScreening } from '../safety/screen-files.ts';
import { applyToTurn } from '../transition/apply.ts';
import { cueThoseNamed } from './spoken-names.ts';

export interface Perception {
  fields: Pick<Attachment, 'perception' | 'description' | 'failure'>;
  /** The language in which the file signals a crisis, if it does. */
  crisis?: string | null;
  /** Why it failed, if the file is not at fault. */
  code?: string;
  traced?: object | undefined;
}

type Message = store.MessageWithFiles;

/** Says whose line an event is about. A room's newest line, whose metadata events repeat, may be someone else's by now. */
const scopeOf = ({ userId, metadata }: Message): object =>
  userId === null ? {} : { userId, metadata, personaId: undefined, variant: undefined, trigger: 'message' };

async function indexAgain(locked: LockedConversation, message: Message): Promise<void> {
  const { tx, conversation, room, persona } = locked;
  const terms = messageTerms(message, message.at, room?.language ?? persona);
  conversation.searchSize += await saveMessageTerms(tx, message.id, terms);
}

/** Notes the outcome in the trace of each turn that has the message. The prompt shows the description, so this does not. */
async function trace(locked: LockedConversation, message: Message, file: Attachment, of: Perception): Promise<void> {
  const { fileId, mediaType, perception, failure } = file;
  const data = { messageId: message.id, fileId, mediaType, perception, failure, ...of.traced };
  const turns = locked.room ? await store.cuedWith(locked.tx, [message.id]) : [message];
  for (const { turnId } of turns) {
    const seat = [...locked.seats.values()].find(({ turn }) => turn?.id === turnId) ?? locked;
    if (turnId) addToTrace(seat, turnId, { name: 'message.perceived', data });
  }
}

/** Does with a voice note's words what accepting a message does with typed ones. */
async function takeWords(locked: LockedConversation, message: Message, words: string): Promise<void> {
  if (locked.room) await cueThoseNamed(locked, locked.room, message, words);
  else if (asksToStop(words)) allowOpeners(locked, false);
}

/** Tells the operator of a recording that nobody could check for a crisis. */
function flagUnheard(locked: LockedConversation, message: Message, code: string): void {
  emitEvent(locked, causeOfLine(message), 'safety.flagged', {
    category: 'unscreened',
    source: 'safety_model',
    messageId: message.id,
    detail: `A recording was not transcribed: ${code}`,
    ...scopeOf(message),
  });
}

/** Announces a message whose last file has ended, and orders the work that waited for that. */
async function finishMessage(locked: LockedConversation, message: Message): Promise<void> {
  const { id: messageId, attachments, hidden } = message;
  emitEvent(locked, causeOfLine(message), 'message.perceived', { messageId, attachments, ...scopeOf(message) });
  if (!hidden) deferSteps(locked, embedLater(locked.tx, keeperOf(locked), spacesOf(locked).written, locked.now));
}

export async function storePerception(
  locked: LockedConversation,
  stored: Message,
  index: number,
  perception: Perception,
): Promise<void> {
  const { fields, crisis, code } = perception;
  const file = { ...(stored.attachments[index] as Attachment), ...fields };
  const message = { ...stored, attachments: stored.attachments.with(index, file) };
  const isRecording = fileKindOf(file) === 'recording';
  await store.saveAttachments(locked.tx, message.id, message.attachments);
  if (!isBeingPerceived(message)) await finishMessage(locked, message);

  if (fields.description) await indexAgain(locked, message);
  if (fields.description && isRecording) await takeWords(locked, message, fields.description);
  if (code && isRecording) flagUnheard(locked, message, code);
  await trace(locked, message, file, perception);

  if (crisis) {
    const finding = { source: 'phrase', language: crisis, isLate: true } as const;
    const helpline = await raiseCrisis(locked, causeOfLine(message), [message], finding);
    if (helpline) await alarm(locked, [message], helpline);
  }
  if (fields.description) orderFileScreening(locked, message, index);
}

/** Has each turn that waits for files look again. In a room, a turn may wait for a line that was not for its persona. */
export async function wakeWaitingTurns(locked: LockedConversation): Promise<void> {
  for (const seat of await everySeat(locked))
    if (seat.turn?.progress.filesUntil !== undefined) await applyToTurn(seat, { type: 'perceived' });
}
