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
import { ID_CURSOR, readCursor, toPage } from '../paging.ts';
import { recordDecision, report } from './record.ts';

/** Gives a call its public form. Parsing drops the fields that are internal to Kith. */
export function toCall(row: store.ListedCall): ActionCall {
  const { decidedAt, expiresAt, createdAt, endedAt } = row;
  return ActionCall.parse({
    ...row,
    decidedAt: iso(decidedAt),
    expiresAt: iso(expiresAt),
    createdAt: iso(createdAt),
    endedAt: iso(endedAt),
  });
}

/** Lists calls. A browser's token sees only the calls that ask for its user's confirmation. */
export async function listCalls(
  { db }: Engine,
  { role }: Caller,
  query: CallQuery & Visibility,
): Promise<Page<ActionCall>> {
  if (role === 'user' && (query.approval ?? 'user') !== 'user') return { data: [], nextCursor: null };
  const filter = role === 'user' ? { ...query, approval: role } : query;
  const rows = await store.listCalls(db, filter, readCursor(query.cursor, ID_CURSOR) ?? '~', query.limit + 1);
  return toPage(rows, query.limit, ({ id }) => id, toCall);
}

export async function getCall({ db }: Engine, { role }: Caller, id: string): Promise<ActionCall> {
  const call = await store.findCall(db, id);
  return toCall(found(role === 'user' && call?.approval !== role ? null : call, 'call', id));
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
  const { conversationId, approval } = await getCall(engine, caller, id);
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
