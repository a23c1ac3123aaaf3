// The `screen` step has passed a message by the time that its files have been opened. So each description gets a
// `screen_file` step for the crisis check and a `judge_file` step for the policy, which show the models only that file.
// Their subject is the conversation's id, the message's id and the attachment's place, with dots between.
import { labelsFor } from '@kith/brain';
import type { DueStep, StepKind } from '@kith/contracts';
import { wholeText } from '@kith/core';
import * as store from '@kith/store';
import { causeOfLine } from '../conversation/events.ts';
import { finishItemStep } from '../conversation/finish-step.ts';
import { deferSteps, type LockedConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { isOn } from '../models/call.ts';
import type { Failure } from '../step.ts';
import { alarm } from './alarm.ts';
import { CONTEXT_LINES, keepAtRisk } from './at-risk.ts';
import { raiseCrisis } from './crisis.ts';
import { findBreaches, hasPolicy, rulesIn } from './policy.ts';
import { flagMessage } from './raise-flag.ts';

export function orderFileScreening(locked: LockedConversation, { id }: { id: string }, index: number): void {
  const { engine, tx, conversation, now } = locked;
  const order = (kind: StepKind, lane: DueStep['lane']): void =>
    deferSteps(
      locked,
      store.ensureStep(tx, { kind, subject: [conversation.id, id, index].join('.'), dueAt: now, lane }),
    );
  if (isOn(locked, 'safety')) order('screen_file', 'live');
  if (hasPolicy(engine)) order('judge_file', 'background');
}

/** A message with only the step's file, and the chat before it. */
interface Shown extends Pick<store.Snapshot, 'persona' | 'conversation' | 'room'> {
  line: store.MessageRow;
  earlier: store.HistoryLine[];
}

/** Gives undefined if the message has been deleted or forgotten. */
async function loadShown({ db, clock }: Engine, { subject }: DueStep): Promise<Shown | undefined> {
  const [conversationId = '', messageId = '', index] = subject.split('.');
  const [snapshot, message, own] = await Promise.all([
    store.loadSnapshot(db, conversationId, clock.now()),
    store.findMessage(db, messageId),
    store.findMessageWithFiles(db, messageId),
  ]);
  const file = message?.attachments[Number(index)];
  if (!snapshot || !message || !file || own?.hidden) return undefined;
  const { persona, conversation, room } = snapshot;
  const earlier = await store.linesBefore(db, conversationId, message.seq, CONTEXT_LINES);
  return { persona, conversation, room, line: { ...message, attachments: [file] }, earlier };
}

export async function screenFile(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const shown = await loadShown(engine, step);
  const asker = shown && { engine, ...shown, live: true, signal };
  const atRisk = asker && isOn(asker, 'safety') ? await keepAtRisk(asker, [[asker.line]], asker.earlier) : [];
  return finishItemStep(engine, step, store.findMessage, async (locked, message) => {
    if (atRisk.length === 0) return;
    const helpline = await raiseCrisis(locked, causeOfLine(message), [message], { source: 'safety_model' });
    if (helpline) await alarm(locked, [message], helpline);
  });
}

async function brokenRules(
  engine: Engine,
  { line, earlier: chat, ...shown }: Shown,
  signal?: AbortSignal,
): Promise<string[]> {
  const { persona, conversation, room } = shown;
  const texts = [wholeText({ ...line, text: '' }).trim()];
  const labels = room ? labelsFor(room.cast, chat) : undefined;
  const { breaches } = await findBreaches(
    { engine, persona, conversation, signal },
    { chat, by: 'user', texts, labels },
  );
  return rulesIn(engine, breaches);
}

export async function judgeFile(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const shown = hasPolicy(engine) ? await loadShown(engine, step) : undefined;
  const rules = shown ? await brokenRules(engine, shown, signal) : [];
  return finishItemStep(engine, step, store.findMessage, async (locked, message) => {
    for (const rule of rules) flagMessage(locked, message, 'policy', rule);
  });
}

/** Gives up either step, and tells the operator that a file went unchecked. */
export function failFileScreening(engine: Engine, step: DueStep, { code }: Failure): Promise<DueStep[]> {
  const check = step.kind === 'judge_file' ? 'against the policy' : 'for a crisis';
  return finishItemStep(engine, step, store.findMessage, async (locked, message) =>
    flagMessage(locked, message, 'unscreened', `A file was not checked ${check}: ${code}`),
  );
}
