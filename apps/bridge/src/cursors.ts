// The bridge's only storage: named cursors of its persona, or with `conversationId` of that conversation.
import { type Bot, unless } from './bot.ts';

const OF_PERSONA = '/v1/personas/{id}/cursors/{name}';
const OF_CONVERSATION = '/v1/conversations/{id}/cursors/{name}';

export async function readCursor(
  { kith, personaId }: Bot,
  name: string,
  conversationId?: string,
): Promise<string | undefined> {
  const reading = kith.request('get', conversationId ? OF_CONVERSATION : OF_PERSONA, {
    id: conversationId ?? personaId,
    name,
  });
  return (await reading.catch(unless('cursor_not_found')))?.cursor;
}

export async function writeCursor(
  { kith, personaId }: Bot,
  name: string,
  cursor: string,
  conversationId?: string,
): Promise<void> {
  await kith.request('put', conversationId ? OF_CONVERSATION : OF_PERSONA, {
    id: conversationId ?? personaId,
    name,
    body: { cursor },
  });
}
