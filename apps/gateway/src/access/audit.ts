import { type Caller, ROUTES, type RouteName } from '@kith/contracts';
import type { Runtime } from '@kith/runtime';
import { appendAudit } from '@kith/store';
import type { Request } from './guard.ts';
import { POLICY } from './policy.ts';

/** Adds a successful change, or a user's export, to the audit log. It keeps ids and field names, never values. */
export async function audit(
  { db, clock, log }: Runtime,
  action: RouteName,
  { keyId }: Caller,
  { id, params, body }: Request,
  answer: unknown,
): Promise<void> {
  // A user's tier decides what may be spent on them, so setting it is no everyday traffic.
  const setsTier = action === 'putUser' && 'tier' in Object(body);
  if (action !== 'exportUser' && !setsTier && (ROUTES[action].method === 'get' || POLICY[action].traffic)) return;
  const ofUser = ROUTES[action].path.startsWith('/v1/users/');
  const subject = ofUser ? null : (id ?? (answer as { id?: string } | undefined)?.id ?? null);
  const userId = ofUser && action !== 'eraseUser' ? (id ?? null) : (params.memberId ?? null);
  const fields = body && !(body instanceof Uint8Array) ? Object.keys(body) : [];
  // The change has happened, so its caller must still get the answer. If the row cannot be saved, it is logged.
  await appendAudit(db, { at: clock.now(), keyId, action, subject, name: params.name ?? null, userId, fields }).catch(
    (err: unknown) => log.error({ keyId, action, subject, err }, 'A change is missing from the audit log'),
  );
}
