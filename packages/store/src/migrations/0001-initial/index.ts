import type { Transaction } from '../../database/database.ts';
import { identityTables } from '../../database/identity.ts';
import { ACTIONS } from './actions.ts';
import { CONVERSATIONS } from './conversations.ts';
import { MEMORY } from './memory.ts';
import { OPERATIONS } from './operations.ts';
import { PERSONAS } from './personas.ts';
import { WORK } from './work.ts';

/** Instants are bigint milliseconds. They always come from the engine's clock, so no column has a default time. */
export async function initial(tx: Transaction): Promise<void> {
  const { initializeSchema } = await import('identitydb');
  await initializeSchema(identityTables(tx));
  await tx.connection.query([PERSONAS, CONVERSATIONS, MEMORY, ACTIONS, WORK, OPERATIONS].join(''));
}
