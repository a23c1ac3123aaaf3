// Finding and deleting the traces that quote something of a persona's own.
import * as store from '@kith/store';

/** Gives the longest part of a text that JSON does not escape, unless it is so short that any trace might have it. */
export function asInTraces(text: string, shortest: number): string[] {
  const [longest = ''] = text.split(/["\\<[\p{C}]/u).sort((a, b) => b.length - a.length);
  return longest.length >= shortest ? [longest] : [];
}

/** Deletes a persona's traces that have one of these texts, a few chats at a time. The caller needs no lock. */
export async function deleteTracesQuoting(sql: store.Sql, personaKey: string, texts: string[]): Promise<void> {
  if (texts.length === 0) return;
  for (const deleteSome of [store.deleteTracesWith, store.deleteSeatTracesWith])
    for (let after: string | undefined = ''; after !== undefined; )
      after = await deleteSome(sql, personaKey, texts, after);
}
