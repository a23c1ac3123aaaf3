// Ties Kith's messages to the platform's.
import type { Attachment } from '@kith/contracts';
import type { Bot } from '../bot.ts';
import { type Chat, platformIdsIn, storedIdOf } from '../names.ts';
import { ignoring, withRetries } from '../retries.ts';

interface Known {
  /** The ids of the messages that show it on the platform, in order. */
  ids: string[];
  attachments: Attachment[];
  /** The persona that wrote a room's message. */
  writer: { personaId?: string | undefined; name?: string | null };
}

/** Reads a message. It fails if the message was deleted or its user erased. */
export async function readMessage(bot: Bot, { address }: Chat, id: string): Promise<Known> {
  const message = await withRetries(bot, () => bot.kith.request('get', '/v1/messages/{id}', { id }));
  const { author, clientId, externalIds, attachments } = message;
  // An operator's client id is their own, and means nothing to the platform.
  const stored = author === 'user' && clientId !== null ? [clientId] : externalIds;
  return { ids: platformIdsIn(bot, address, stored), attachments, writer: 'roomId' in message ? message : {} };
}

/** Gives the platform's id of a message, if it is still there to be answered or reacted to. */
export async function platformIdOf(bot: Bot, chat: Chat, id: string): Promise<string | undefined> {
  return (await readMessage(bot, chat, id).catch(ignoring('message_not_found')))?.ids[0];
}

/** Stores the id of a message that the platform has taken, so it keeps trying even while the bot stops. */
export async function recordId(bot: Bot, { address }: Chat, id: string, platformId: string): Promise<void> {
  const externalId = storedIdOf(bot, address, platformId);
  const put = (): Promise<unknown> =>
    bot.kith.request('put', '/v1/messages/{id}/external-ids/{externalId}', { id, externalId });
  await withRetries(bot, put, { whileStopping: true }).catch(ignoring('too_many_external_ids'));
}
