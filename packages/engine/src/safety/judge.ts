// The `judge` step checks screened messages against the operator's policy. It is apart from `screen`, so that a slow or
// failing judgement holds up no crisis check. Its subject is the conversation's id and two `seq`, with dots between.
import { labelsFor } from '@kith/brain';
import type { DueStep } from '@kith/contracts';
import { wholeText } from '@kith/core';
import * as store from '@kith/store';
import { finishChatStep } from '../conversation/finish-step.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import type { Failure } from '../step.ts';
import { findBreaches, hasPolicy, rulesIn } from './policy.ts';
import { flagMessage, flagUnscreened } from './raise-flag.ts';
import { stillStands } from './standing.ts';

/** The model is shown this many earlier messages, which say what the new ones are about. */
const CONTEXT = 6;

/** Orders a judgement of these messages, which follow each other among the user's. */
export async function orderJudgement(locked: LockedConversation, messages: store.MessageRow[]): Promise<void> {
  const { tx, conversation, now, due } = locked;
  const subject = [conversation.id, messages[0]?.seq, messages.at(-1)?.seq].join('.');
  due.push(...(await store.ensureStep(tx, { kind: 'judge', subject, dueAt: now, lane: 'background' })));
}

function rangeOf({ subject }: DueStep): { conversationId: string; first: number; last: number } {
  const [conversationId = '', first, last] = subject.split('.');
  return { conversationId, first: Number(first), last: Number(last) };
}

/** Leaves out what Kith made of a message's files, which have `judge_file` steps of their own. */
const postedText = ({ text, attachments }: Pick<store.MessageRow, 'text' | 'attachments'>): string =>
  wholeText({ text, attachments: attachments.filter(({ perception }) => !perception) });

/** Flags each message once for each rule that it breaks. The persona answers it all the same. */
export async function judge(engine: Engine, step: DueStep, signal?: AbortSignal): Promise<DueStep[]> {
  const { db, clock } = engine;
  const { conversationId, first, last } = rangeOf(step);
  const snapshot = await store.loadSnapshot(db, conversationId, clock.now());
  if (!snapshot) return [];
  const messages = hasPolicy(engine) ? await store.inboundAfter(db, conversationId, first - 1, null, last) : [];
  if (messages.length === 0) return finishChatStep(engine, step, () => {});

  const { persona, conversation, room } = snapshot;
  const chat = await store.linesBefore(db, conversationId, first, CONTEXT);
  const { breaches } = await findBreaches(
    { engine, persona, conversation, signal },
    { chat, by: 'user', texts: messages.map(postedText), labels: room ? labelsFor(room.cast, chat) : undefined },
  );
  return finishChatStep(engine, step, async (locked) => {
    for (const [index, message] of messages.entries()) {
      const own = breaches.filter((breach) => breach.text === index + 1);
      if (own.length === 0 || !(await stillStands(locked.tx, message))) continue;
      for (const detail of rulesIn(engine, own)) flagMessage(locked, message, 'policy', detail);
    }
  });
}

/** Gives up a `judge` step, and tells the operator that messages went unjudged. */
export function failJudging(engine: Engine, step: DueStep, { code }: Failure): Promise<DueStep[]> {
  return finishChatStep(engine, step, (locked) => flagUnscreened(locked, `The policy was not checked: ${code}`));
}
