import type { Role } from '@kith/contracts';
import { all, type Session } from './session.ts';
import { table } from './table.ts';

export async function list({ kith, print }: Session): Promise<void> {
  const keys = await all(kith.list('/v1/keys'));
  const rows = keys.map(({ id, name, role, hint, personaIds, revokedAt }) => ({
    id,
    name,
    role,
    key: `...${hint}`,
    personas: personaIds?.join(', ') ?? 'all',
    revoked: revokedAt,
  }));
  print(keys, table(rows, 'There is no key but the first admin key.'));
}

interface KeyOptions {
  name?: string;
  role: Role;
  persona?: string[];
  requestsPerMinute?: number;
}

export async function create({ kith, print }: Session, name: string | undefined, options: KeyOptions): Promise<void> {
  const { role, persona: personaIds, requestsPerMinute } = options;
  const made = await kith.request('post', '/v1/keys', {
    body: { name: name ?? options.name, role, personaIds, requestsPerMinute },
  });
  print(made, `Made the ${role} key ${made.id}. It is shown only now:\n${made.key}`);
}

export async function revoke({ kith, print }: Session, id: string): Promise<void> {
  await kith.request('delete', '/v1/keys/{id}', { id });
  print({ id, revoked: true }, `Revoked ${id}.`);
}
