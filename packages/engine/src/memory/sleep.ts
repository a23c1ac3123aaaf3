import { describedInShort, labelsFor, roomSleepTask, sleepTask } from '@kith/brain';
import { type DueStep, HOUR, type Instant, MINUTE, type Result, SECOND, trimTo } from '@kith/contracts';
import { addDays, asTyped, instantAt, isBeingPerceived, type Life, localTime, placeBlocks } from '@kith/core';
import { estimateTokens } from '@kith/models';
import * as store from '@kith/store';
import { keeperOf, spacesOf, userNameOf } from '../conversation/audience.ts';
import { emitEvent } from '../conversation/events.ts';
import { finishChatStep } from '../conversation/finish-step.ts';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import { countSleepFailure, markSlept, setSleepTime } from '../conversation/state/sleep.ts';
import { addToTrace } from '../conversation/trace.ts';
import { type Engine, observe } from '../engine.ts';
import { ask, type Call } from '../models/ask.ts';
import { type Asker, isOn } from '../models/call.ts';
import type { Failure } from '../step.ts';
import { type Candidate, consolidate, type Shown, type Tally } from './consolidate.ts';
import { embedLater } from './embed.ts';
import { relatedFacts } from './related-facts.ts';
import { attributed, subjectsOf } from './room-facts.ts';
import { type ChatScope, withChat } from './scope.ts';

/** Sleep reads messages in pieces of at most this size, which fits a 4k context. */
const PIECE = { messages: 60, tokens: 1800 };

function canSleep(chat: store.Snapshot & { engine: Engine }): boolean {
  const keeper = keeperOf(chat);
  return keeper.persona.memory === 'auto' && isOn(keeper, 'memoryExtraction');
}

/** Picks a random moment early in the persona's next sleep, or soon after its midnight if it has no sleep planned. */
function bedtime(life: Life, now: Instant, random: () => number): Instant {
  const today = localTime(now, life.timezone).date;
  const soonest = now + 30 * MINUTE;
  const night = [-1, 0, 1]
    .flatMap((offset) => placeBlocks(life, addDays(today, offset)))
    .find(({ block, until }) => block.activity === 'sleep' && until > soonest);
  const from = Math.max(soonest, night?.from ?? instantAt(addDays(today, 1), 0, life.timezone));
  return from + Math.round(random() * Math.min(2 * HOUR, (night?.until ?? Infinity) - from));
}

interface SleepTime {
  /** Sleep by this time at the latest, and not at bedtime. */
  by?: Instant;
  /** Look for the next bedtime from this time on. */
  after?: Instant;
}

/** Makes sure that the conversation has a `sleep` step. An earlier one that is pending stays. */
export function planSleep(locked: LockedConversation, { by, after = locked.now }: SleepTime = {}): void {
  const { engine, tx, conversation, life } = locked;
  if ((conversation.sleepAt !== null && conversation.sleepAt <= (by ?? Infinity)) || !canSleep(locked)) return;
  setSleepTime(locked, by ?? bedtime(life, after, engine.random));
  deferSteps(
    locked,
    store.putStep(tx, { kind: 'sleep', subject: conversation.id, dueAt: conversation.sleepAt, lane: 'background' }),
  );
}

export function requestSleep(
  engine: Engine,
  id: string,
  of: ChatScope['of'] = 'conversation',
): Promise<Result<{ queued: boolean }>> {
  return withChat(engine, { of, id }, async (locked) => {
    // Clearing the time makes a sleep that is waiting for a model to come back run now too.
    if (canSleep(locked)) setSleepTime(locked, null);
    planSleep(locked, { by: locked.now });
    return { queued: canSleep(locked) };
  });
}

const textOf = ({ text, attachments }: store.MessageRow): string => [text, ...describedInShort(attachments)].join('\n');

/** Sleep looks again this soon if a file of its next message is being opened. */
const FILE_WAIT = 30 * SECOND;

/** Gives the messages to read next. It stops before one whose file is being opened, since sleep never goes back. */
async function nextPiece(sql: store.Sql, { id, sleptSeq }: store.ConversationRow): Promise<store.MessageRow[]> {
  let tokens = 0;
  const messages = await store.messagesAfter(sql, id, sleptSeq, PIECE.messages);
  const end = messages.findIndex(isBeingPerceived);
  return messages
    .slice(0, end < 0 ? undefined : end)
    .map(asTyped)
    .filter((message, index) => {
      tokens += tokens > PIECE.tokens ? 0 : estimateTokens(textOf(message)) + 15;
      return index === 0 || tokens <= PIECE.tokens;
    });
}

/** Gives items short ids, such as `m1`, for a model to cite. */
const numbered = <T>(prefix: string, items: T[]): Map<string, T> =>
  new Map(items.map((item, index) => [`${prefix}${index + 1}`, item]));

/** Plans the next piece at once, or announces that sleep is done if no message is left. */
async function sleepOnRest(locked: LockedConversation): Promise<void> {
  setSleepTime(locked, null);
  const { tx, conversation, now } = locked;
  const [next] = canSleep(locked) ? await store.messagesAfter(tx, conversation.id, conversation.sleptSeq, 1) : [];
  if (next) planSleep(locked, { by: isBeingPerceived(next) ? now + FILE_WAIT : now });
  else emitEvent(locked, null, 'memory.consolidated', {});
}

/** Counts the facts that were rejected, in the log and in the trace of the piece's last turn. */
function noteRejected(locked: LockedConversation, piece: store.MessageRow[], tally: Tally): void {
  if (tally.rejected + tally.pinsContradicted === 0) return;
  locked.engine.log.info(
    { conversationId: locked.conversation.id, ...tally },
    'Sleep did not keep all that its model gave',
  );
  const turnId = piece.findLast((message) => message.turnId)?.turnId;
  if (turnId) addToTrace(locked, turnId, { name: 'memory.facts.checked', data: { ...tally } });
}

interface Extracted {
  facts: Candidate[];
  summary: string;
  call: Call;
}

/** Asks the model what a piece says. */
async function extract(asker: Asker, snapshot: store.Snapshot, shown: Shown): Promise<Extracted> {
  const { persona, conversation, room } = snapshot;
  const stretch = {
    locale: persona.locale,
    timezone: shown.zone,
    summary: conversation.summary,
    known: [...shown.facts].map(([id, fact]) => ({ ...fact, id })),
    messages: [...shown.messages].map(([id, message]) => ({ ...message, id })),
  };
  if (!room) {
    const names = { personaName: persona.displayName, userName: userNameOf(snapshot) };
    const { value, call } = await ask(asker, sleepTask, { ...stretch, ...names });
    return { ...value, call };
  }
  const labels = labelsFor(room.cast, [...shown.messages.values()]);
  const { value, call } = await ask(asker, roomSleepTask, { ...stretch, labels });
  return { facts: attributed(value.facts, shown, labels), summary: value.summary, call };
}

/** Turns the next piece of a conversation into facts. Facts, index, summary and watermark are one commit. */
export async function sleep(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const { db, clock } = engine;
  const loaded = await store.loadSnapshot(db, step.subject, clock.now());
  if (!loaded) return [];
  const snapshot = keeperOf(loaded);
  const { persona, conversation, room, user } = snapshot;
  const piece = canSleep({ ...snapshot, engine }) ? await nextPiece(db, conversation) : [];
  const asker = { engine, persona, conversation, signal };
  const said = piece.filter(({ author }) => author === 'user').map(textOf);
  const known = piece.length > 0 ? await relatedFacts(asker, snapshot, said, room ? subjectsOf(piece) : undefined) : [];
  const shown: Shown = {
    facts: numbered('f', known),
    messages: numbered('m', piece),
    zone: user.timezone ?? persona.timezone,
  };
  const asked = piece.length > 0 ? await extract(asker, snapshot, shown) : null;

  return finishChatStep(engine, step, async (locked) => {
    // If something was forgotten meanwhile, the answer may contain it, so it is dropped and the piece is read again.
    if (asked && locked.conversation.forgettings === conversation.forgettings) {
      const tally = await consolidate(locked, asked.facts, shown);
      const summary = trimTo(asked.summary, 3000);
      markSlept(locked, piece.at(-1)?.seq ?? conversation.sleptSeq, summary);
      locked.due.push(...(await embedLater(locked.tx, keeperOf(locked), spacesOf(locked).written, locked.now)));
      noteRejected(locked, piece, tally);
      observe(engine, 'persona.memory.sleep.persisted', { ...asked.call, ...tally, facts: asked.facts });
    }
    await sleepOnRest(locked);
  });
}

const UNUSABLE = /^model_(invalid_output|truncated|empty|context_too_long)$/;

const TRIES_FOR_A_PIECE = 4;
const MOST_NIGHTS = 8;

/**
 * Gives up a `sleep` step. The watermark stays, and the next night tries again. After a week of that, only a new
 * message starts another try. A piece is skipped if the provider refuses it, or if its fourth try too gets no usable
 * answer.
 */
export function failSleep(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]> {
  return finishChatStep(engine, step, async (locked) => {
    const { tx, conversation, now } = locked;
    countSleepFailure(locked);
    const last = (await nextPiece(tx, conversation)).at(-1);
    const hopeless = UNUSABLE.test(failure.code) && conversation.sleepFailures >= TRIES_FOR_A_PIECE;
    const skipped = last !== undefined && (failure.code === 'model_refused' || hopeless);
    emitEvent(locked, null, 'memory.failed', { ...failure, skipped });
    if (skipped) {
      markSlept(locked, last.seq);
      await sleepOnRest(locked);
    } else if (conversation.sleepFailures < MOST_NIGHTS) planSleep(locked, { after: now + 12 * HOUR });
  });
}
