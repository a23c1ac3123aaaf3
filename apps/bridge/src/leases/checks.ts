import type { KithClient } from '@kith/client';
import { type BotSettings, KithError } from '@kith/contracts';
import { ignoring } from '../retries.ts';

const refuse = (why: string): KithError => new KithError('invalid_settings', why);

/** Throws unless the gateway, the key and the personas are what a bot with these settings needs. */
export async function checkSetup(kith: KithClient, settings: BotSettings, signal: AbortSignal): Promise<void> {
  const caller = await kith.request('get', '/v1/caller', { signal }).catch(ignoring('not_found'));
  if (caller && caller.role !== 'admin' && caller.role !== 'chat')
    throw refuse(`The bridge needs a key with the role chat or admin, and this one's is ${caller.role}.`);
  if (!caller?.operations.includes('takeLease'))
    throw refuse(
      'The gateway has no leases, so it is older than this bridge, or is no Kith. Upgrade the gateway first.',
    );
  if (settings.approvals && caller.role !== 'admin')
    throw refuse('`approvals` needs a key with the role admin, since a chat key may not decide for an operator.');
  for (const id of [settings.personaId, ...settings.cast]) {
    const named = `${JSON.stringify(id)}${id === settings.personaId ? '' : ', which `cast` names'}`;
    if (caller.personaIds?.includes(id) === false) throw refuse(`The key is bound to personas, and not to ${named}.`);
    const profile = kith.request('get', '/v1/personas/{id}/profile', { id, signal });
    if (!(await profile.catch(ignoring('persona_not_found'))))
      throw refuse(`There is no persona with the id ${named}.`);
  }
}
