import {
  found,
  invalidRequest,
  KithError,
  type NewTrigger,
  type Result,
  type ShownTrigger,
  type TriggerChange,
} from '@kith/contracts';
import * as store from '@kith/store';
import { stopRepeating } from '../actions/reminders.ts';
import { digestOf } from '../conversation/client-ids.ts';
import { type LockedConversation, withConversation, withConversationIfExists } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { newId } from '../ids.ts';
import { withPersona } from '../persona/lock.ts';
import { withRoom } from '../rooms/lock.ts';
import { applySettings, type Target } from './settings.ts';
import { requireTrigger, toTrigger } from './shown.ts';

type Owner = Pick<store.TriggerRow, 'owner' | 'conversationId' | 'personaKey'>;

const targetIn = (chat: LockedConversation): Target => ({ ...chat, chat });

async function add(target: Target, owner: Owner, posted: NewTrigger): Promise<string> {
  const { tx, now } = target;
  const { conversationId: _, roomId, personaId, clientId = null, ...settings } = posted;
  const requestDigest = clientId && digestOf([posted]);
  const first = clientId === null ? undefined : await store.findNamedTrigger(tx, owner.owner, clientId);
  if (first && first.requestDigest !== requestDigest)
    throw new KithError('client_id_conflict', `The clientId ${JSON.stringify(clientId)} names another trigger here.`);
  if (first) return first.id;
  const row = {
    ...store.TRIGGER_DEFAULTS,
    ...owner,
    id: newId('trg', now),
    clientId,
    requestDigest,
    timedAt: now,
    createdAt: now,
  };
  await applySettings(target, row, { ...(roomId !== undefined && { speaker: personaId }), ...settings });
  return row.id;
}

const show = async (tx: store.Sql, id: string): Promise<ShownTrigger> => toTrigger(await requireTrigger(tx, id));

export function createTrigger(engine: Engine, posted: NewTrigger): Promise<Result<ShownTrigger>> {
  const { conversationId, roomId, personaId = '' } = posted;
  async function inChat(locked: LockedConversation): Promise<ShownTrigger> {
    const { id, personaKey } = locked.conversation;
    return show(locked.tx, await add(targetIn(locked), { owner: id, conversationId: id, personaKey }, posted));
  }
  if (conversationId !== undefined) return withConversation(engine, conversationId, inChat);
  if (roomId !== undefined) return withRoom(engine, roomId, inChat);
  return withPersona(engine, personaId, async ({ tx, now, due, persona: { key } }) => {
    const owner = { owner: key, conversationId: null, personaKey: key };
    return show(tx, await add({ engine, tx, now, due, chat: null }, owner, posted));
  });
}

/** Runs `work` under a trigger's lock, so a firing comes wholly before it or sees all of it. */
async function withTrigger<T>(
  engine: Engine,
  id: string,
  work: (target: Target, trigger: store.TriggerRow) => Promise<T>,
): Promise<Result<T>> {
  const run = async (target: Target): Promise<T> =>
    work(target, found(await store.lockTrigger(target.tx, id, 'update'), 'trigger', id));
  const { conversationId } = await requireTrigger(engine.db, id);
  if (conversationId !== null)
    return found(await withConversationIfExists(engine, conversationId, (chat) => run(targetIn(chat))), 'trigger', id);
  return engine.db.transaction(async (tx) => {
    const target: Target = { engine, tx, now: engine.clock.now(), due: [], chat: null };
    return { value: await run(target), due: target.due };
  });
}

export function changeTrigger(engine: Engine, id: string, change: TriggerChange): Promise<Result<ShownTrigger>> {
  return withTrigger(engine, id, async (target, trigger) => {
    const refused = trigger.callId ? Object.keys(change).filter((field) => field !== 'paused') : [];
    const message = 'A reminder that a user asked for can only be paused or deleted';
    if (refused.length > 0) throw invalidRequest(refused.map((path) => ({ path, message })));
    await applySettings(target, trigger, change);
    return show(target.tx, id);
  });
}

export function deleteTrigger(engine: Engine, id: string, by: string): Promise<Result<void>> {
  return withTrigger(engine, id, ({ tx, chat }, trigger) =>
    chat && trigger.callId ? stopRepeating(chat, trigger.callId, by) : store.deleteTrigger(tx, trigger),
  );
}
