import type { Persona, PersonaChange } from '@kith/contracts';
import { kith, reader } from '../api/gateway.ts';

/** Changes a persona as it is now. If someone else changes it between the read and the write, nothing is saved. */
export async function changePersona(
  id: string,
  changeOf: (latest: Persona) => PersonaChange | Promise<PersonaChange>,
): Promise<void> {
  const latest = await reader().request('get', '/v1/personas/{id}', { id });
  await kith().request('patch', '/v1/personas/{id}', { id, body: await changeOf(latest), ifMatch: latest.version });
}
