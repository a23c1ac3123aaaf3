// Named cursors are the bridge's only storage. A cursor belongs to the persona, or to a conversation if one is given.
import { type Bot, ignoring } from './bot.ts';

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
  return (await reading.catch(ignoring('cursor_not_found')))?.cursor;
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
