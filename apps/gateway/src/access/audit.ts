import { type Caller, ROUTES, type RouteName } from '@kith/contracts';
import type { Runtime } from '@kith/runtime';
import { appendAudit } from '@kith/store';
import type { Request } from './guard.ts';
import { POLICY } from './policy.ts';

/** Gives the action under which the audit log lists a request, or null if it leaves the request out. */
function auditedAs(route: RouteName, { role }: Caller, body: unknown): string | null {
  // A user's tier decides what may be spent on them, so setting it is no everyday traffic.
  if (route === 'exportUser' || (route === 'putUser' && 'tier' in Object(body))) return route;
  // Nor is a key's change of a transcript. The route that edits a message is named after its other use.
  if (role !== 'user' && (route === 'deleteMessage' || route === 'regenerateTurn')) return route;
  if (role !== 'user' && route === 'markUndelivered' && 'text' in Object(body)) return 'editMessage';
  return ROUTES[route].method === 'get' || POLICY[route].traffic ? null : route;
}

/** Adds a successful change, or a user's export, to the audit log. It keeps ids and field names, never values. */
export async function audit(
  { db, clock, log }: Runtime,
  route: RouteName,
  caller: Caller,
  { id, params, body }: Request,
  answer: unknown,
): Promise<void> {
  const action = auditedAs(route, caller, body);
  if (action === null) return;
  const { keyId } = caller;
  const ofUser = ROUTES[route].path.startsWith('/v1/users/');
  const subject = ofUser ? null : (id ?? (answer as { id?: string } | undefined)?.id ?? null);
  const userId = action === 'eraseUser' ? null : (params.userId ?? null);
  const fields = body && !(body instanceof Uint8Array) ? Object.keys(body) : [];
  // The change has happened, so its caller must still get the answer. If the row cannot be saved, it is logged.
  await appendAudit(db, { at: clock.now(), keyId, action, subject, name: params.name ?? null, userId, fields }).catch(
    (err: unknown) => log.error({ keyId, action, subject, err }, 'A change is missing from the audit log'),
  );
}
