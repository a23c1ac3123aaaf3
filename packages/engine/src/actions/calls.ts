import {
  ActionCall,
  type Caller,
  type CallQuery,
  type Decision,
  found,
  iso,
  KithError,
  type Page,
  type Result,
  type Visibility,
} from '@kith/contracts';
import * as store from '@kith/store';
import { withConversation } from '../conversation/lock.ts';
import type { Engine } from '../engine.ts';
import { withoutRoomFinds } from '../memory/withheld.ts';
import { ID_CURSOR, readCursor, toPage } from '../paging.ts';
import { recordDecision, report } from './record.ts';

/** Says where a call was made and for whom, as callers and the action's endpoint know them. */
export function placeOf(call: store.ListedCall): Pick<ActionCall, 'userId' | 'conversationId' | 'roomId'> {
  const { chatUserId, userId, conversationId, roomId } = call;
  return {
    userId: chatUserId ?? userId ?? store.NOBODY,
    conversationId: store.transcriptOf(conversationId),
    ...(roomId !== null && { roomId }),
  };
}

/** Gives a call its public form. Parsing drops the fields that are internal to Kith. */
export function toCall(row: store.ListedCall): ActionCall {
  const { roomId: _, decidedAt, expiresAt, createdAt, endedAt, ...plain } = row;
  return ActionCall.parse({
    ...plain,
    ...placeOf(row),
    decidedAt: iso(decidedAt),
    expiresAt: iso(expiresAt),
    createdAt: iso(createdAt),
    endedAt: iso(endedAt),
  });
}

const toCallFor = ({ personaIds }: Visibility, row: store.ListedCall): ActionCall =>
  toCall(personaIds ? withoutRoomFinds(row) : row);

/** Lists calls. A browser's token sees only the calls that ask for its user's confirmation. */
export async function listCalls(
  { db }: Engine,
  { role, visibility }: Caller,
  query: CallQuery & Visibility,
): Promise<Page<ActionCall>> {
  if (role === 'user' && (query.approval ?? 'user') !== 'user') return { data: [], nextCursor: null };
  // A seat's id is private, so it names no conversation here.
  if (store.isInRoom(query.conversationId ?? '')) return { data: [], nextCursor: null };
  const filter = role === 'user' ? { ...query, approval: role } : query;
  const rows = await store.listCalls(db, filter, readCursor(query.cursor, ID_CURSOR) ?? '~', query.limit + 1);
  return toPage(
    rows,
    query.limit,
    ({ id }) => id,
    (row) => toCallFor(visibility, row),
  );
}

/** Finds a call. A token finds only one that asks its own user, also in a room that others' calls are in. */
async function requireCall({ db }: Engine, { role, visibility }: Caller, id: string): Promise<store.ListedCall> {
  const call = found(await store.findCall(db, id), 'call', id);
  const asksUser = call.approval === 'user' && placeOf(call).userId === visibility.userId;
  return found(role === 'user' && !asksUser ? null : call, 'call', id);
}

export async function getCall(engine: Engine, caller: Caller, id: string): Promise<ActionCall> {
  return toCallFor(caller.visibility, await requireCall(engine, caller, id));
}

function whyTooLate({ status, decidedAt, expiresAt }: store.CallRow, now: number): string | null {
  if (decidedAt !== null) return `This call was ${status === 'denied' ? 'denied' : 'approved'} at ${iso(decidedAt)}.`;
  if (expiresAt === null) return 'This call never waited for a decision.';
  return status !== 'waiting' || expiresAt <= now ? `This call expired at ${iso(expiresAt)}.` : null;
}

/** Approves or denies a waiting call. The conversation's lock orders decisions, so the first one wins. */
export async function decideCall(
  engine: Engine,
  caller: Caller,
  id: string,
  { approve, reason }: Decision,
): Promise<Result<ActionCall>> {
  const { conversationId, approval } = await requireCall(engine, caller, id);
  if (approval === 'operator' && caller.role !== 'admin')
    throw new KithError('forbidden', "An operator's approval needs a key with the role admin.");
  return withConversation(engine, conversationId, async (locked) => {
    const call = found(await store.findCall(locked.tx, id), 'call', id);
    const late = whyTooLate(call, locked.now);
    if (late) throw new KithError('already_decided', late);
    recordDecision(locked, call, { approve, by: caller.role === 'user' ? 'user' : caller.keyId, reason });
    if (!approve) await report(locked, call);
    return toCall(call);
  });
}
