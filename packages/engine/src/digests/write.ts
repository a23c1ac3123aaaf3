// The `digest` step reads one part of a period, and folds it into the text so far.
import { type DigestBrief, digestLine, digestTask, labelsFor } from '@kith/brain';
import type { DueStep } from '@kith/contracts';
import { estimateTokens, ModelError } from '@kith/models';
import * as store from '@kith/store';
import { keeperOf, userNameOf } from '../conversation/audience.ts';
import { emitEvent } from '../conversation/events.ts';
import { finishItemStep } from '../conversation/finish-step.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { orderDigestStep } from '../conversation/withdraw-digests.ts';
import type { Engine } from '../engine.ts';
import { type Asker, ask } from '../models/ask.ts';
import type { Failure } from '../step.ts';
import { orderMails } from './mail.ts';
import { periodOf } from './shown.ts';

/** A part is at most this long. The task shrinks it further for a model with a small context. */
const PART = { messages: 200, tokens: 6000 };

/** A digest fails if its model refuses more messages than this. */
const MOST_LEFT_OUT = 10;

const REFUSED: Failure = { code: 'model_refused', detail: 'The model refused to read these messages.' };

type Progress = Pick<store.DigestRow, 'readSeq' | 'text' | 'messages' | 'leftOut'>;

async function nextPart(sql: store.Sql, digest: store.DigestRow): Promise<DigestBrief['messages']> {
  const part = [];
  let tokens = 0;
  for (const message of await store.unreadByDigest(sql, digest, PART.messages)) {
    const line = digestLine(message);
    tokens += estimateTokens(line.text) + 20;
    if (part.length > 0 && tokens > PART.tokens) break;
    part.push(line);
  }
  return part;
}

function briefOf(chat: store.Snapshot, digest: store.DigestRow, messages: DigestBrief['messages']): DigestBrief {
  const { persona, room, user } = chat;
  return {
    locale: (!room && user.locale) || persona.locale,
    timezone: (!room && user.timezone) || persona.timezone,
    instruction: digest.request.instruction ?? null,
    speakers: room ? labelsFor(room.cast, messages) : { persona: persona.displayName, user: userNameOf(chat) },
    soFar: digest.text === null ? null : { text: digest.text, messages: digest.messages },
    messages,
  };
}

/** Has the model read a part. One that it refuses is halved, until it is read or one message is left out. */
async function readPart(asker: Asker, brief: DigestBrief, before: Progress): Promise<Progress> {
  const { messages } = brief;
  const seqOfLast = (count: number): number => messages[count - 1]?.seq ?? before.readSeq;
  try {
    const { value, call } = await ask(asker, digestTask, brief);
    // The offline model reads all that it is given, whatever would have fitted a prompt.
    const count = (call.model !== 'offline' && call.historyShown) || messages.length;
    return {
      readSeq: seqOfLast(count),
      text: value.digest,
      messages: before.messages + count,
      leftOut: before.leftOut,
    };
  } catch (error) {
    if (!(error instanceof ModelError) || error.code !== 'model_refused') throw error;
    if (messages.length > 1)
      return readPart(asker, { ...brief, messages: messages.slice(0, messages.length >> 1) }, before);
    return { readSeq: seqOfLast(1), text: before.text, messages: before.messages, leftOut: before.leftOut + 1 };
  }
}

/** Ends a digest with no text. It leaves the trigger's mark alone. */
async function abandon({ tx }: LockedConversation, digest: store.DigestRow, failure: Failure | null): Promise<void> {
  const status = failure ? 'failed' : digest.eventId ? 'withdrawn' : 'skipped';
  await store.saveDigest(tx, { ...digest, status, failure, text: null, messages: 0 });
  await store.cancelMails(tx, digest.id, 'The digest was withdrawn, and no other took its place.');
}

/**
 * Fails a digest, and leaves its period to the trigger's next one. A period that the model refused is passed over, since it
 * would fail each later digest too.
 */
async function fail(locked: LockedConversation, digest: store.DigestRow, { code, detail }: Failure): Promise<void> {
  await (code === REFUSED.code ? store.markDigestEnd : store.reopenDigestPeriod)(locked.tx, digest);
  // A provider's own words can quote the prompt, and would outlast forgetting.
  const failure = { code, detail: detail.split(/ ?https?:\S+ answered/)[0] || 'The model gave no digest.' };
  await abandon(locked, digest, failure);
  emitEvent(locked, null, 'digest.failed', { digestId: digest.id, ...periodOf(digest), ...failure });
}

async function publish(locked: LockedConversation, digest: store.DigestRow, text: string): Promise<void> {
  const { tx, events } = locked;
  const { id: digestId, throughSeq, messages, leftOut } = digest;
  emitEvent(locked, null, 'digest.ready', { digestId, ...periodOf(digest), text, messages, leftOut });
  await store.saveDigest(tx, { ...digest, status: 'ready', readSeq: throughSeq, eventId: events.at(-1)?.id ?? null });
  await store.markDigestEnd(tx, digest);
  await orderMails(locked, digest);
}

/** Stores how far a digest has come, and orders its next part or ends it. */
async function goOn(locked: LockedConversation, digest: store.DigestRow): Promise<void> {
  const { tx } = locked;
  if (!(await store.hasUserWrittenIn(tx, digest))) return abandon(locked, digest, null);
  if (digest.leftOut > MOST_LEFT_OUT) return fail(locked, digest, REFUSED);
  if ((await store.unreadByDigest(tx, digest, 1)).length === 0)
    return digest.text === null ? fail(locked, digest, REFUSED) : publish(locked, digest, digest.text);
  await store.saveDigest(tx, digest);
  orderDigestStep(locked, digest.id);
}

export async function writeDigest(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const { db, clock } = engine;
  const [chatId = '', id = ''] = step.subject.split('.');
  // The chat is read before its messages, so that its count of forgettings is no newer than they are.
  const loaded = await store.loadSnapshot(db, chatId, clock.now());
  const digest = await store.findDigest(db, id);
  let progress: Progress | undefined;
  if (loaded && digest && (await store.hasUserWrittenIn(db, digest))) {
    const chat = keeperOf(loaded);
    const asker = { engine, persona: chat.persona, conversation: chat.conversation, signal };
    const part = await nextPart(db, digest);
    if (part.length > 0) progress = await readPart(asker, briefOf(chat, digest, part), digest);
  }
  return finishItemStep(engine, step, store.findDigest, (locked, current) => {
    // If something was forgotten meanwhile, the answer may contain it, so it is dropped and the part is read again.
    const isSound = locked.conversation.forgettings === loaded?.conversation.forgettings;
    return goOn(locked, { ...current, ...(isSound && progress) });
  });
}

export function failDigest(engine: Engine, step: DueStep, failure: Failure): Promise<DueStep[]> {
  return finishItemStep(engine, step, store.findDigest, (locked, digest) => fail(locked, digest, failure));
}
