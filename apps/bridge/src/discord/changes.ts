// Edits, deletions and reactions.
import { type APIMessage, RESTJSONErrorCodes as Code, MessageFlags } from '@discordjs/core';
import type { Address, Speaker } from '../platform.ts';
import { hasCode, refusedAlone } from './failure.ts';
import { contentOf, NO_PINGS, type Writing } from './send.ts';
import type { Webhook } from './webhooks.ts';

async function read({ requests }: Writing, channelId: string, messageId: string): Promise<APIMessage> {
  return requests.once((api) => api.channels.getMessage(channelId, messageId));
}

/** Gives the webhook that sent a message, since only that one can change it. */
async function senderOf(writing: Writing, to: Address, messageId: string): Promise<Webhook | undefined> {
  if (to.kind !== 'group') return undefined;
  const message = await read(writing, to.threadId ?? to.channelId, messageId).catch((error: unknown) => {
    // A bot that may not read the history can still change its own messages.
    if (hasCode(error, Code.MissingAccess, Code.MissingPermissions)) return undefined;
    throw error;
  });
  return message?.webhook_id ? writing.webhooks.find(to.channelId, message.webhook_id) : undefined;
}

export async function edit(
  writing: Writing,
  to: Address,
  messageId: string,
  text: string,
  speaker?: Speaker,
): Promise<void> {
  const channelId = await writing.directory.channelId(to);
  const webhook = speaker && (await senderOf(writing, to, messageId));
  const content = contentOf(text, webhook || to.kind === 'direct' ? undefined : speaker);
  const body = { content, components: [], allowed_mentions: NO_PINGS, flags: MessageFlags.SuppressEmbeds };
  await writing.requests
    .once((api) =>
      webhook
        ? api.webhooks.editMessage(webhook.id, webhook.token, messageId, { ...body, thread_id: to.threadId })
        : api.channels.editMessage(channelId, messageId, body),
    )
    .catch(refusedAlone);
}

export async function remove(writing: Writing, to: Address, messageId: string): Promise<void> {
  try {
    const channelId = await writing.directory.channelId(to);
    const webhook = await senderOf(writing, to, messageId);
    await writing.requests.once((api) =>
      webhook
        ? api.webhooks.deleteMessage(webhook.id, webhook.token, messageId, { thread_id: to.threadId })
        : api.channels.deleteMessage(channelId, messageId),
    );
  } catch (error) {
    if (!hasCode(error, Code.UnknownMessage, Code.UnknownChannel)) refusedAlone(error);
  }
}

/** Discord lets a bot have many reactions on one message, so the earlier ones are taken back. */
export async function react(writing: Writing, to: Address, messageId: string, emoji: string | null): Promise<void> {
  const { requests, directory } = writing;
  const channelId = await directory.channelId(to);
  try {
    const { reactions = [] } = await read(writing, channelId, messageId);
    const own = reactions.flatMap(({ me, emoji: { name } }) => (me && name ? [name] : []));
    for (const earlier of own.filter((name) => name !== emoji)) {
      await requests.once((api) => api.channels.deleteOwnMessageReaction(channelId, messageId, earlier));
    }
    if (emoji && !own.includes(emoji)) {
      await requests.once((api) => api.channels.addMessageReaction(channelId, messageId, emoji));
    }
  } catch (error) {
    // Reading a message takes a permission of its own, and the lack of it shows as missing access.
    refusedAlone(error, Code.MissingAccess);
  }
}
