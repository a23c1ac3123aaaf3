import type { Passage } from '@kith/contracts';
import { all, confirm, type Session } from '../session.ts';
import { table } from '../table.ts';
import { oneLine } from '../terminal.ts';

export async function list({ kith, print }: Session): Promise<void> {
  const collections = await all(kith.list('/v1/collections'));
  const hasRooms = collections.some(({ roomIds }) => roomIds.length > 0);
  const rows = collections.map(({ id, name, locale, documents, passages, personaIds, roomIds }) => ({
    id,
    name,
    locale,
    documents,
    passages,
    personas: personaIds.join(', ') || null,
    ...(hasRooms && { rooms: roomIds.join(', ') || null }),
  }));
  print(collections, table(rows, 'There is no collection yet.'));
}

/** Indents a passage below its source, so that none of its lines can pass for the source of another. */
function shown({ document, heading, page, text }: Passage): string {
  const source = [document, heading, page && `page ${page}`].filter(Boolean).join(' · ');
  return [oneLine(source), ...text.split('\n').map((line) => `    ${line}`)].join('\n');
}

export async function search(
  { kith, print }: Session,
  id: string,
  words: string[],
  { limit }: { limit: number },
): Promise<void> {
  const { data } = await kith.request('get', '/v1/collections/{id}/search', {
    id,
    query: { query: words.join(' '), limit },
  });
  print(data, data.map(shown).join('\n\n') || 'No passage matches.');
}

export async function remove({ kith, print }: Session, id: string, { yes }: { yes?: boolean }): Promise<void> {
  await confirm(`Delete ${id} with all its documents?`, { yes });
  await kith.request('delete', '/v1/collections/{id}', { id });
  print({ id, deleted: true }, oneLine(`Deleted ${id}.`));
}
