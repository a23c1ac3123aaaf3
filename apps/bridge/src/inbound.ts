import { SECOND } from '@kith/contracts';
import { type Bot, idsOf, pause, persist, prefixOf, stopOpeners, unless } from './bot.ts';
import { readCursor, writeCursor } from './cursors.ts';
import type { Arrival, Incoming } from './platform.ts';

const OPENED = 'The user has just opened this chat, and has not written anything yet.';

/** Each bot counts its messages from 1. So only the persona's first one may use their ids as they are. */
export async function clientIdPrefix(bot: Bot): Promise<string> {
  const { name, botId } = bot.platform;
  const first = await persist(bot, () => readCursor(bot, `${name}:first`));
  if (first === undefined) await persist(bot, () => writeCursor(bot, `${name}:first`, botId));
  return (first ?? botId) === botId ? '' : `${botId}:`;
}

/** Notices then come in the user's language. A locale that is set stays, and a key that is bound to personas sets none. */
async function noteLocale({ kith }: Bot, userId: string, locale: string): Promise<void> {
  const known = await kith.request('get', '/v1/users/{userId}', { userId }).catch(unless('user_not_found'));
  if (!known?.locale) await kith.request('put', '/v1/users/{userId}', { userId, body: { locale } });
}

async function post(bot: Bot, incoming: Incoming, clientId: string): Promise<void> {
  const { userName, text, attachments, metadata, opening } = incoming;
  const userId = prefixOf(bot) + incoming.userId;
  const locale = opening?.locale;
  if (locale) await persist(bot, () => noteLocale(bot, userId, locale)).catch(unless('forbidden', 'invalid_request'));

  const message = {
    personaId: bot.personaId,
    userId,
    clientId,
    userName,
    text,
    attachments,
    metadata,
    context: opening && OPENED,
  };
  // Kept unconfirmed, a message that can never be posted would in the end hold up every user of the bot.
  const receipt = await persist(bot, () => bot.kith.sendMessage(message)).catch(
    unless('invalid_request', 'body_too_large', 'client_id_conflict'),
  );
  if (!receipt) bot.log.error({ ...idsOf(bot), clientId }, 'Kith refuses a message, which is skipped');
}

async function noteBlock(bot: Bot, userId: string): Promise<void> {
  const query = { personaId: bot.personaId, userId: prefixOf(bot) + userId };
  const { data } = await persist(bot, () => bot.kith.request('get', '/v1/conversations', { query }));
  for (const { id } of data) await stopOpeners(bot, id);
}

/**
 * Posts what users write: each user's in order, and users side by side. Nothing is confirmed until Kith has it. A user
 * who has to wait holds up no other. `fail` must stop the bot.
 */
export async function carryInbound(bot: Bot, idPrefix: string, fail: (error: unknown) => void): Promise<never> {
  const unfinished = new Map<Arrival, Promise<void>>();
  async function take(arrival: Arrival, after: Promise<void> | undefined): Promise<void> {
    await after;
    await (arrival.type === 'message'
      ? post(bot, arrival, idPrefix + arrival.messageId)
      : noteBlock(bot, arrival.userId));
    unfinished.delete(arrival);
  }
  for (;;) {
    for (const arrival of await persist(bot, () => bot.platform.receive([...unfinished.keys()], bot.signal))) {
      const before = [...unfinished].findLast(([{ userId }]) => userId === arrival.userId);
      const taken = take(arrival, before?.[1]);
      taken.catch(fail);
      unfinished.set(arrival, taken);
    }
    await pause(SECOND, Promise.all(unfinished.values()));
  }
}
