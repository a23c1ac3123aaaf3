// Passes on what a user does to a message that is already there, and to the bot.
import type { Bot } from '../bot.ts';
import { stopOpeners } from '../lookups.ts';
import { userIdOf } from '../names.ts';
import type { Address, Arrival } from '../platform.ts';
import { ignoring, withRetries } from '../retries.ts';
import { type Found, findChat, findInThreads, findMessage, findUsersMessage } from './find.ts';
import { type Job, type Settled, underLimit } from './job.ts';

type Of<Type> = Extract<Arrival, { type: Type }>;
export type Change = Of<'edit' | 'delete' | 'reaction' | 'blocked'>;

const settledBy = (changed: boolean): Settled => ({ outcome: changed ? 'accepted' : 'ignored' });

/** Finds a user's message, and its copy in the room of a thread that was started from it. */
async function copiesOf(bot: Bot, address: Address, messageId: string): Promise<Found[]> {
  const thread = address.kind === 'group' && !address.threadId ? [{ ...address, threadId: messageId }] : [];
  const copies = await Promise.all([address, ...thread].map((each) => findUsersMessage(bot, each, messageId)));
  return copies.filter((copy) => copy !== undefined);
}

async function edit(bot: Bot, { address, messageId, userId, text }: Of<'edit'>): Promise<Settled> {
  const own = (await copiesOf(bot, address, messageId)).filter((copy) => copy.userId === userIdOf(bot, userId));
  for (const { id } of own)
    await underLimit(bot, () => bot.kith.request('patch', '/v1/messages/{id}', { id, body: { text } }));
  return settledBy(own.length > 0);
}

async function remove(bot: Bot, { address, messageId }: Of<'delete'>): Promise<Settled> {
  const copies = await copiesOf(bot, address, messageId);
  for (const { id } of copies) await withRetries(bot, () => bot.kith.request('delete', '/v1/messages/{id}', { id }));
  return settledBy(copies.length > 0);
}

/** Kith keeps one reaction for each user, so taking back an older emoji must leave a newer one alone. */
function mayHave({ reactions, reactionCounts }: Found, userId: string | undefined, emoji: string): boolean {
  const isIt = (other: string): boolean => other.replaceAll('\ufe0f', '') === emoji.replaceAll('\ufe0f', '');
  const own = reactions.find((each) => each.author === 'user' && (userId === undefined || each.userId === userId));
  if (own) return isIt(own.emoji);
  // A message lists only the newest reactions, so the user's may be among those that are only counted.
  const counted = Object.entries(reactionCounts).find(([each]) => isIt(each))?.[1] ?? 0;
  return counted > reactions.filter((each) => isIt(each.emoji)).length;
}

async function react(bot: Bot, reaction: Of<'reaction'>): Promise<Settled> {
  const { address, mayBeInThread, messageId, emoji, removed } = reaction;
  const { kith } = bot;
  const message =
    (await findMessage(bot, address, messageId)) ?? (mayBeInThread && (await findInThreads(bot, address, messageId)));
  const userId = address.kind === 'group' ? userIdOf(bot, reaction.userId) : undefined;
  if (!message || (removed && !mayHave(message, userId, emoji))) return settledBy(false);
  const { id } = message;
  const changed = await underLimit(bot, async () => {
    await (removed
      ? kith.request('delete', '/v1/messages/{id}/reaction', { id, query: { userId } })
      : kith.request('put', '/v1/messages/{id}/reaction', { id, body: { emoji, userId } }));
    return true;
    // Kith takes no reaction to a notice for one user, and none that is not an emoji.
  }).catch(ignoring('invalid_request'));
  return settledBy(changed === true);
}

async function recordBlock(bot: Bot, { userId }: Of<'blocked'>): Promise<Settled> {
  const chat = await findChat(bot, { kind: 'direct', userId });
  if (chat) await stopOpeners(bot, chat.id);
  return settledBy(chat !== undefined);
}

export function changeJob(bot: Bot, change: Change): Job {
  return {
    attempt() {
      if (change.type === 'edit') return edit(bot, change);
      if (change.type === 'delete') return remove(bot, change);
      return change.type === 'reaction' ? react(bot, change) : recordBlock(bot, change);
    },
    giveWay: async () => ({ outcome: 'refused', ...(change.type === 'edit' && { notice: 'edit' }) }),
  };
}
