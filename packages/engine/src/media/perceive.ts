// The `perceive` step opens one file of a user's message, whether or not a persona is awake to read it. Its subject is
// the conversation's id, the message's id and the attachment's place, with dots between.
import { type Attachment, type DueStep, LIMITS, SECOND } from '@kith/contracts';
import { fileKindOf } from '@kith/core';
import { ModelError } from '@kith/models';
import * as store from '@kith/store';
import { finishChatStep } from '../conversation/finish-step.ts';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { OverBudget } from '../models/budget.ts';
import { findCrisis } from '../safety/phrases.ts';
import { type Failure, isProblem } from '../step.ts';
import { type Opened, openFile } from './open-file.ts';
import { type Perception, storePerception, wakeWaitingTurns } from './perceived.ts';
import { Unreadable } from './unreadable.ts';

/** A user is waiting, so a passing failure of a model or of the file store gets only these pauses, each followed by another try. */
const RETRY_AFTER = [2 * SECOND, 8 * SECOND];

/** A provider that asks for a longer pause than this is not waited for. */
const LONGEST_PAUSE = 30 * SECOND;

/** Marks the files that have no description as pending. A flood starts nothing that would call a model. */
export function toPerceive(attachments: Attachment[], { flood }: { flood: boolean }): Attachment[] {
  const state = flood ? failed('Its sender was over the rate limit.') : { perception: 'pending' as const };
  return attachments.map((each) => (each.fileId && !each.description?.trim() ? { ...each, ...state } : each));
}

/** Adds a step for each pending file of a message that is being stored. */
export function orderPerception(locked: LockedConversation, { id, attachments }: store.MessageRow): void {
  const { tx, conversation, now } = locked;
  for (const [index, { perception }] of attachments.entries()) {
    if (perception !== 'pending') continue;
    const subject = [conversation.id, id, index].join('.');
    deferSteps(locked, store.ensureStep(tx, { kind: 'perceive', subject, dueAt: now, lane: 'live' }));
  }
}

function placeOf({ subject }: DueStep): { conversationId: string; messageId: string; index: number } {
  const [conversationId = '', messageId = '', index] = subject.split('.');
  return { conversationId, messageId, index: Number(index) };
}

const failed = (failure: string): Perception['fields'] => ({ perception: 'failed', failure });

const FORGOTTEN: Perception = { fields: failed('Its message was forgotten before it was opened.') };

const CUT_MARK = '\n[Cut here. The rest is left out.]';

function withinLimit(text: string): string {
  if (text.length <= LIMITS.text) return text;
  return text.slice(0, LIMITS.text - CUT_MARK.length).replace(/\p{Cs}$/u, '') + CUT_MARK;
}

/** Cuts a text into parts that the phrase check can take. They overlap, so that no phrase falls between two. */
function partsOf(text: string): Attachment[] {
  const stride = LIMITS.text - 500;
  const starts = Array.from({ length: Math.ceil(text.length / stride) }, (_, index) => index * stride);
  return starts.map((start) => ({ type: 'part', description: text.slice(start, start + LIMITS.text) }));
}

async function perceptionOf(opened: Opened | undefined): Promise<Perception> {
  if (!opened) return { fields: { perception: 'off' } };
  const { text, metered } = opened;
  if (!text) return { fields: failed('No words could be heard in it.'), traced: metered };
  const crisis = await findCrisis({ text: '', attachments: partsOf(text) });
  return { fields: { perception: 'done', description: withinLimit(text) }, traced: metered, crisis };
}

/** Says why a file stays unopened. A provider's own words may name its address, so only the trace has those. */
function failureOf(error: unknown, attachment: Attachment): Perception {
  if (error instanceof Unreadable) return { fields: failed(error.message) };
  if (error instanceof OverBudget) return { fields: failed(error.message), code: 'budget' };
  if (isProblem(error)) return { fields: failed(`Kith could not read it: ${error.code}.`), code: error.code };
  if (!(error instanceof ModelError)) throw error;
  const model = fileKindOf(attachment) === 'picture' ? 'vision' : 'transcription';
  const traced = { detail: error.message.replaceAll('\0', '') };
  return { fields: failed(`The ${model} model failed: ${error.code}.`), code: error.code, traced };
}

function pauseAfter(error: unknown, attempts: number): number | undefined {
  const pause = RETRY_AFTER[attempts - 1];
  if (isProblem(error) && error.code === 'file_store_unavailable') return pause;
  if (!(error instanceof ModelError) || !error.retryable || pause === undefined) return undefined;
  const asked = error.retryAfterMs ?? 0;
  return asked > LONGEST_PAUSE ? undefined : Math.max(pause, asked);
}

/** Finishes the step and stores its outcome. The message is read again, since it may have changed during the call. */
function commit(engine: Engine, step: DueStep, perception?: Perception): Promise<DueStep[]> {
  const { messageId, index } = placeOf(step);
  return finishChatStep(engine, step, async (locked) => {
    const message = await store.findMessageWithFiles(locked.tx, messageId);
    if (perception && message?.attachments[index]?.perception === 'pending')
      await storePerception(locked, message, index, message.hidden ? FORGOTTEN : perception);
    await wakeWaitingTurns(locked);
  });
}

export async function perceive(
  engine: Engine,
  step: DueStep,
  signal: AbortSignal | undefined,
  attempts: number,
): Promise<DueStep[]> {
  const { db, clock } = engine;
  const { conversationId, messageId, index } = placeOf(step);
  const message = await store.findMessageWithFiles(db, messageId);
  const attachment = message?.attachments[index];
  if (!message || attachment?.perception !== 'pending') return commit(engine, step);
  if (message.hidden) return commit(engine, step, FORGOTTEN);

  // In a room, the host's models open the file, and its sender pays.
  const address = message.userId === null ? conversationId : { roomKey: conversationId, userId: message.userId };
  const snapshot = await store.loadSnapshot(db, address, clock.now());
  if (!snapshot) return commit(engine, step);
  const { persona, conversation, room, user } = snapshot;
  let perception: Perception;
  try {
    const asker = { engine, persona, conversation, room, user, live: true, signal };
    perception = await perceptionOf(await openFile(asker, attachment));
  } catch (error) {
    signal?.throwIfAborted();
    const pause = pauseAfter(error, attempts);
    if (pause !== undefined) return store.postponeStep(db, step, { dueAt: clock.now() + pause, attempts });
    perception = failureOf(error, attachment);
  }
  return commit(engine, step, perception);
}

/** Gives up a `perceive` step that keeps crashing, so that its turn goes on. */
export function failPerceiving(engine: Engine, step: DueStep, { code, detail }: Failure): Promise<DueStep[]> {
  return commit(engine, step, { fields: failed(`Kith could not open it: ${code}.`), code, traced: { detail } });
}
