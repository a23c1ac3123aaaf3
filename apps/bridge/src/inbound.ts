import { type Bot, idsOf, persist, prefixOf, stopOpeners, unless } from './bot.ts';
import type { Arrival, Incoming } from './platform.ts';

const OPENED = 'The user has just opened this chat, and has not written anything yet.';

/** Notices then come in the user's language. A locale that is set stays, and a key that is bound to personas sets none. */
async function noteLocale({ kith }: Bot, userId: string, locale: string): Promise<void> {
  const known = await kith.request('get', '/v1/users/{userId}', { userId }).catch(unless('user_not_found'));
  if (!known?.locale) await kith.request('put', '/v1/users/{userId}', { userId, body: { locale } });
}

async function post(
  bot: Bot,
  { messageId, userName, text, attachments, metadata, opening, ...from }: Incoming,
): Promise<void> {
  const { kith, personaId, platform } = bot;
  const userId = prefixOf(bot) + from.userId;
  const locale = opening?.locale;
  if (locale) await persist(bot, () => noteLocale(bot, userId, locale)).catch(unless('forbidden', 'invalid_request'));

  const message = { personaId, userId, userName, text, attachments, metadata, context: opening && OPENED };
  const postAs = (clientId: string): Promise<unknown> => persist(bot, () => kith.sendMessage({ ...message, clientId }));
  // If the persona had another bot before, that one's message ids were counted from 1 too.
  const posted = postAs(messageId)
    .catch(unless('client_id_conflict'))
    .then((receipt) => receipt ?? postAs(`${platform.botId}:${messageId}`));
  // Kept unconfirmed, a message that can never be posted would hold up every user of the bot.
  if (!(await posted.catch(unless('invalid_request', 'body_too_large', 'client_id_conflict'))))
    bot.log.error({ ...idsOf(bot), messageId }, 'Kith refuses a message, which is skipped');
}

async function noteBlock(bot: Bot, userId: string): Promise<void> {
  const query = { personaId: bot.personaId, userId: prefixOf(bot) + userId };
  const { data } = await persist(bot, () => bot.kith.request('get', '/v1/conversations', { query }));
  for (const { id } of data) await stopOpeners(bot, id);
}

const take = (bot: Bot, arrival: Arrival): Promise<void> =>
  arrival.type === 'message' ? post(bot, arrival) : noteBlock(bot, arrival.userId);

/** Posts what users write: each user's in order, and users side by side. A batch is confirmed once Kith has all of it. */
export async function carryInbound(bot: Bot): Promise<never> {
  for (;;) {
    const byUser = new Map<string, Promise<void>>();
    for (const arrival of await persist(bot, () => bot.platform.receive(bot.signal))) {
      const before = byUser.get(arrival.userId) ?? Promise.resolve();
      byUser.set(
        arrival.userId,
        before.then(() => take(bot, arrival)),
      );
    }
    await Promise.all(byUser.values());
  }
}
