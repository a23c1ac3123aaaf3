import { LIMITS } from '@kith/contracts';
import type { Bot } from '../bot.ts';
import { roomIdOf, storedIdOf, userIdOf } from '../names.ts';
import type { Incoming } from '../platform.ts';
import { hasCode, ignoring, withRetries } from '../retries.ts';
import { attachmentsOf, descriptionsOf } from './attachments.ts';
import { clip } from './clip.ts';
import { findMessage, findUsersMessage } from './find.ts';
import { type Job, type Settled, underLimit } from './job.ts';
import { withMentions } from './mentions.ts';
import { createRoom, prepareRoom } from './rooms.ts';

const OPENED = 'The user has just opened this chat, and has not written anything yet.';

/**
 * Stores a user's locale, so that notices come in their language. It keeps a locale that is already set. A key that is
 * bound to personas may not set one.
 */
async function saveLocale({ kith }: Bot, userId: string, locale: string): Promise<void> {
  const known = await kith.request('get', '/v1/users/{userId}', { userId }).catch(ignoring('user_not_found'));
  if (!known?.locale) await kith.request('put', '/v1/users/{userId}', { userId, body: { locale } });
}

function writerOf(
  bot: Bot,
  { address, messageId, user }: Incoming,
): Record<'userId' | 'userName' | 'clientId', string> {
  const clientId = storedIdOf(bot, address, messageId);
  return { userId: userIdOf(bot, user.id), userName: clip(user.name, LIMITS.id), clientId };
}

/** Does once what a message needs before it is posted, and gives the function that posts it. */
async function prepare(bot: Bot, incoming: Incoming, afterGroup: Promise<void>): Promise<() => Promise<Settled>> {
  const { kith, settings } = bot;
  const { address, messageId, text, opening } = incoming;
  const writer = writerOf(bot, incoming);
  const locale = opening?.locale;
  if (locale)
    await withRetries(bot, () => saveLocale(bot, writer.userId, locale)).catch(
      ignoring('forbidden', 'invalid_request'),
    );
  if (address.kind === 'group') await prepareRoom(bot, address, incoming, afterGroup);
  if (incoming.attachments.some(({ file }) => file) && (await findUsersMessage(bot, address, messageId)))
    return async () => ({ outcome: 'repeated' });

  const { attachments, overQuota } = await attachmentsOf(bot, incoming);
  const answered = incoming.replyTo ? await findMessage(bot, address, incoming.replyTo) : undefined;
  // Kith's events carry the newest inbound message's metadata, which so takes a reply to the right thread.
  const thread = address.kind === 'direct' && address.threadId && { bridge: { threadId: address.threadId } };
  const message = { ...writer, attachments, metadata: { ...incoming.metadata, ...thread }, context: opening && OPENED };

  async function post(replyTo: string | undefined): Promise<unknown> {
    if (address.kind === 'direct')
      return underLimit(bot, () => kith.sendMessage({ ...message, personaId: settings.personaId, text, replyTo }));
    const roomId = roomIdOf(bot, address);
    const line = { ...message, ...(await withMentions(bot, roomId, incoming, answered?.personaId)), replyTo };
    return underLimit(bot, () => kith.sendRoomMessage(roomId, line));
  }

  return async () => {
    await post(answered?.id).catch(async (error: unknown) => {
      // The room, or the message that this one answers, was deleted a moment ago.
      if (address.kind === 'group' && hasCode(error, 'room_not_found'))
        await createRoom(bot, address, incoming, afterGroup);
      else if (!hasCode(error, 'invalid_request') || error.errors[0]?.path !== 'replyTo') throw error;
      return post(undefined);
    });
    return { outcome: 'accepted', ...(overQuota && { notice: 'quota' }) };
  };
}

/** Stores a message as history, which no rate limit counts and nobody answers. History has no files, only their descriptions. */
async function storeUnanswered(bot: Bot, incoming: Incoming): Promise<Settled> {
  const { kith, settings } = bot;
  const { address } = incoming;
  const { clientId, ...user } = writerOf(bot, incoming);
  const texts = [incoming.text, ...descriptionsOf(incoming).map(({ description }) => `[${description}]`)];
  const text = clip(texts.filter(Boolean).join('\n'), LIMITS.text);
  await withRetries(bot, async () => {
    const { id, lastActivityAt } = await (address.kind === 'group'
      ? kith.request('get', '/v1/rooms/{id}', { id: roomIdOf(bot, address) })
      : kith.request('post', '/v1/conversations', { body: { personaId: settings.personaId, ...user } }));
    // Kith lists messages by their times, and gave the earlier ones the time at which it got them.
    const line = { clientId, text, at: new Date(Math.max(incoming.at, Date.parse(lastActivityAt))).toISOString() };
    await (address.kind === 'group'
      ? kith.request('post', '/v1/rooms/{id}/history', { id, body: { messages: [{ ...line, ...user }] } })
      : kith.request('post', '/v1/conversations/{id}/history', {
          id,
          body: { messages: [{ ...line, author: 'user' }] },
        }));
  });
  return { outcome: 'unanswered', notice: 'unanswered' };
}

export function messageJob(bot: Bot, incoming: Incoming, afterGroup: Promise<void>): Job {
  let post: (() => Promise<Settled>) | undefined;
  return {
    async attempt() {
      post ??= await prepare(bot, incoming, afterGroup);
      return post();
    },
    giveWay: () => storeUnanswered(bot, incoming),
  };
}
