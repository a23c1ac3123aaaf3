// The `trigger` step: one trigger in one chat. It ends, fires and sets the next step in one commit, so nothing fires twice.
import { type DueStep, type Instant, SECOND } from '@kith/contracts';
import { dueByClock, occursAt, silenceDueAt, triggerZone, wallAt } from '@kith/core';
import * as store from '@kith/store';
import { deferSteps, type LockedConversation, withConversationIfExists } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { recheckAt } from '../openers/rules.ts';
import type { Failure } from '../step.ts';
import { act } from './act.ts';
import { isLate, laneOf, skipped } from './occurrence.ts';

interface Firing {
  locked: LockedConversation;
  trigger: store.TriggerRow;
  chat: store.TriggerChat;
  zone: string;
}

/** Makes an occurrence the chat's pending one, in the place of any that still waits. */
function makePending(chat: store.TriggerChat, at: Instant): void {
  if (chat.pendingAt !== at) Object.assign(chat, { pendingAt: at, slotAt: at });
}

/** Takes in the occurrence that has come, if any, and gives the time of the next. */
async function catchUp({ locked: { tx, conversation, now }, trigger, chat, zone }: Firing): Promise<Instant | null> {
  if (trigger.afterSilenceSeconds !== null) {
    const at = silenceDueAt(trigger, { lastInboundAt: await store.lastInboundIn(tx, conversation.id), ...chat });
    if (at !== null && at <= now) makePending(chat, at);
    else chat.pendingAt = null;
    return chat.pendingAt === null ? at : null;
  }
  // A trigger on a persona keeps the time for all its chats.
  if (trigger.conversationId === null) return null;
  const { latest, next } = dueByClock(trigger, zone, chat.firedWall, now);
  // A move can set `dueFrom` back to before an occurrence that is over.
  const overUntil = trigger.cron !== null && chat.last ? chat.last.at : -Infinity;
  if (latest !== null && latest > overUntil) makePending(chat, latest);
  await store.saveTrigger(tx, { ...trigger, dueFrom: next });
  return next;
}

function outcomeOf(
  { locked, trigger, chat, zone }: Firing,
  at: Instant,
): store.StoredOccurrence | Promise<store.StoredOccurrence> {
  const { cron } = trigger;
  const { slotAt, firedWall, last } = chat;
  if (cron !== null && !occursAt({ cron, zone, firedWall }, at)) return skipped(at, 'zone_changed');
  if (isLate(trigger, slotAt ?? at, locked.now)) return skipped(at, (last?.at === at && last.reason) || 'late');
  return act(locked, trigger, at);
}

/** Decides the pending occurrence, and gives the time to try again if it waits. */
async function settle(firing: Firing, at: Instant, failure: Failure | undefined): Promise<Instant | null> {
  const { locked, trigger, chat, zone } = firing;
  const { engine, now } = locked;
  const last = failure ? skipped(at, 'failed', failure.detail) : await outcomeOf(firing, at);
  const slotAt = chat.slotAt ?? at;
  chat.last = last;
  if (last.outcome === 'waiting')
    return Math.min(recheckAt(now, slotAt), slotAt + (trigger.maxLateSeconds + 1) * SECOND);
  Object.assign(chat, { pendingAt: null, slotAt: null });
  if (last.outcome === 'fired' && trigger.cron !== null) chat.firedWall = wallAt(at, zone);
  if (last.reason) engine.log.info({ triggerId: trigger.id, reason: last.reason }, 'A trigger skipped an occurrence');
  return null;
}

/** Runs the step. With a `failure` it is given up, which skips one occurrence and keeps the later ones. */
export async function fire(engine: Engine, step: DueStep, failure?: Failure): Promise<DueStep[]> {
  const [conversationId = '', id = ''] = step.subject.split('.');
  const result = await withConversationIfExists(engine, conversationId, async (locked) => {
    const { tx, room, user, persona } = locked;
    // Only work under this chat's lock changes the chat's own trigger, so the shared lock can be raised safely.
    const trigger = await store.lockTrigger(tx, id, 'share');
    if (!(await store.finishStep(tx, step)) || !trigger || trigger.paused) return;
    const zone = triggerZone(trigger.timezone, room ? null : user.timezone, persona.timezone);
    const chat = await store.readTriggerChat(tx, id, conversationId);
    const firing = { locked, trigger, chat, zone };
    const next = await catchUp(firing);
    const retryAt = chat.pendingAt === null ? null : await settle(firing, chat.pendingAt, failure);
    await store.saveTriggerChat(tx, chat);
    const dueAt = Math.min(next ?? Infinity, retryAt ?? Infinity);
    if (dueAt < Infinity) deferSteps(locked, store.putStep(tx, { ...step, dueAt, lane: laneOf(trigger) }));
  });
  if (!result) await store.finishStep(engine.db, step);
  return result?.due ?? [];
}
