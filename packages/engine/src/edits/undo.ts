// Undoes what a reply changed beside its bubbles, as far as nothing has changed it since.
import { isDeepStrictEqual } from 'node:util';
import { outlookAt, type Turn } from '@kith/core';
import * as store from '@kith/store';
import { filtered, planChange } from '../conversation/chat-state.ts';
import { emitEvent } from '../conversation/events.ts';
import type { LockedConversation } from '../conversation/lock.ts';
import { setReaction } from '../conversation/reactions.ts';
import { changeStateAsPersona } from '../conversation/state/values.ts';
import { unsettledOf } from '../transition/unsettled.ts';

async function undoState(locked: LockedConversation, { progress }: Turn, next: Turn): Promise<void> {
  const { persona, conversation } = locked;
  const { before = {}, after = {} } = progress.changedState ?? {};
  const given = filtered(before, (name) => isDeepStrictEqual(conversation.state?.[name] ?? null, after[name]));
  if (Object.keys(given).length === 0) return;
  const { change } = await planChange(persona.state, conversation.state, given);
  if (change) await changeStateAsPersona(locked, next, change);
}

async function undoLeave(locked: LockedConversation, { progress, endedAt }: Turn, next: Turn): Promise<void> {
  const { tx, seat, life, now } = locked;
  const ids = progress.leave && endedAt !== null ? await store.deleteLeave(tx, seat.id, endedAt) : [];
  if (ids.length === 0) return;
  locked.life = { ...life, overrides: life.overrides.filter(({ id }) => !ids.includes(id)) };
  emitEvent(locked, next, 'availability.changed', outlookAt(locked.life, now));
}

/** A persona reacts only to the newest message that its turn answers. */
async function undoReaction(locked: LockedConversation, next: Turn): Promise<void> {
  const line = (await unsettledOf(locked, next)).at(-1);
  if (line)
    await setReaction(locked, next, {
      messageId: line.id,
      emoji: null,
      author: 'persona',
      reactorId: locked.persona.id,
    });
}

/** Undoes a reply's change of the state, its leave and its reaction, and has the turn `next` make its reports again. */
export async function undoReply(locked: LockedConversation, old: Turn, next: Turn): Promise<void> {
  await undoState(locked, old, next);
  await undoLeave(locked, old, next);
  await undoReaction(locked, next);
  for (const report of old.progress.reports) await store.markUnreported(locked.tx, report);
}
