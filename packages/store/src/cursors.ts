import type { Sql } from './database/database.ts';

/** A cursor belongs to a conversation, which may be a room's, or else to a persona. */
export interface CursorOwner {
  personaKey: string | null;
  conversationId: string | null;
}

const keyOf = ({ personaKey, conversationId }: CursorOwner, name: string): unknown[] => [
  conversationId ?? personaKey,
  name,
];

export async function findCursor(sql: Sql, owner: CursorOwner, name: string): Promise<string | undefined> {
  const text = 'select value from cursors where owner = $1 and name = $2';
  return (await sql.query<{ value: string }>(text, keyOf(owner, name)))[0]?.value;
}

export async function saveCursor(sql: Sql, owner: CursorOwner, name: string, value: string): Promise<void> {
  await sql.query(
    `insert into cursors (owner, name, value, persona_key, conversation_id) values ($1, $2, $3, $4, $5)
     on conflict (owner, name) do update set value = excluded.value`,
    [...keyOf(owner, name), value, owner.conversationId ? null : owner.personaKey, owner.conversationId],
  );
}

export async function deleteCursor(sql: Sql, owner: CursorOwner, name: string): Promise<boolean> {
  const text = 'delete from cursors where owner = $1 and name = $2 returning 1';
  return (await sql.query(text, keyOf(owner, name))).length > 0;
}
