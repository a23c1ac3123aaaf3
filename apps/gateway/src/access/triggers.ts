// The guard's rules for triggers.
import { type Caller, found, KithError, type NewTrigger, type RouteName } from '@kith/contracts';
import { listTriggers, ownerOf, type Sql } from '@kith/store';
import { checkRoom } from './rooms.ts';

type Named = Pick<NewTrigger, 'conversationId' | 'roomId' | 'personaId'>;

async function checkNamed(sql: Sql, personaIds: string[], { conversationId, roomId, personaId }: Named): Promise<void> {
  if (roomId !== undefined) return checkRoom(sql, { personaIds }, roomId);
  const owner =
    conversationId === undefined ? personaId : (await ownerOf(sql, 'conversation', conversationId))?.personaId;
  const what = conversationId === undefined ? 'persona' : 'conversation';
  found(personaIds.includes(owner ?? '') || null, what, conversationId ?? personaId ?? '');
}

/** Keeps a bound key to its own triggers. Only an admin may write to all of a persona's users, or have a chat mailed out. */
export async function checkTrigger(
  sql: Sql,
  name: RouteName,
  { role, visibility: { personaIds } }: Caller,
  { id, body }: { id: string | undefined; body: unknown },
): Promise<void> {
  if (name === 'listTriggers' || (role === 'admin' && !personaIds)) return;
  const stored =
    id === undefined ? undefined : found((await listTriggers(sql, { id, personaIds }, 1))[0], 'trigger', id);
  const posted = (body ?? {}) as NewTrigger;
  if (!stored && personaIds) await checkNamed(sql, personaIds, posted);
  if (role === 'admin' || name === 'getTrigger' || name === 'listTriggerOccurrences') return;
  if (!(stored ? stored.conversationId : (posted.conversationId ?? posted.roomId)))
    throw new KithError('forbidden', 'A trigger on a whole persona needs a key with the role admin.');
  if (posted.digest?.emails?.length || (name === 'changeTrigger' && stored?.digest?.emails?.length))
    throw new KithError('forbidden', 'A digest by e-mail needs a key with the role admin.');
}
