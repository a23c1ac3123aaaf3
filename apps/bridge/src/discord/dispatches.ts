// Which of the gateway's dispatches matter, and the arrivals that they stand for.
import { type GatewayDispatchPayload, GatewayDispatchEvents as On } from '@discordjs/core';
import { type Log, MINUTE } from '@kith/contracts';
import type { Arrival } from '../platform.ts';
import { Recent } from '../recent.ts';
import { acceptPress } from './buttons.ts';
import type { Channel } from './directory.ts';
import { isFromPerson, plainText, type Reading, toIncoming } from './incoming.ts';

/** Something that happened in a channel. `arrivals` may have to look names up. */
export interface ChannelEvent {
  channelId: string;
  /** It is set for a new message. */
  messageId?: string;
  arrivals(channel: Channel): Arrival[] | Promise<Arrival[]>;
}

/** How long an edit is remembered, to tell a second one from an update that only repeats it. */
const REMEMBER_EDITS_MS = 60 * MINUTE;

export function dispatchReader(
  reading: Reading,
  log: Log,
): (event: GatewayDispatchPayload) => ChannelEvent | undefined {
  const editedAt = new Recent<string>(REMEMBER_EDITS_MS);

  /** Discord also updates a message when it unfurls a link or pins it, and then leaves the time of the edit as it was. */
  function isNewEdit(messageId: string, at: string | null | undefined): boolean {
    if (!at || editedAt.get(messageId) === at) return false;
    editedAt.set(messageId, at);
    return true;
  }

  return ({ t: type, d: data }) => {
    switch (type) {
      case On.MessageCreate:
        if (!isFromPerson(data)) return undefined;
        if (!data.guild_id) reading.directory.addDirect(data.channel_id, data.author.id);
        return {
          channelId: data.channel_id,
          messageId: data.id,
          arrivals: async (channel) => [await toIncoming(reading, channel, data)],
        };
      case On.MessageUpdate:
        if (!isNewEdit(data.id, data.edited_timestamp) || !isFromPerson(data)) return undefined;
        return {
          channelId: data.channel_id,
          async arrivals(channel) {
            const text = await plainText(reading, channel, data);
            return [{ type: 'edit', address: channel.address, messageId: data.id, userId: data.author.id, text }];
          },
        };
      case On.MessageDelete:
      case On.MessageDeleteBulk: {
        const ids = 'ids' in data ? data.ids : [data.id];
        return {
          channelId: data.channel_id,
          arrivals: ({ address }) => ids.map((messageId) => ({ type: 'delete', address, messageId })),
        };
      }
      case On.MessageReactionAdd:
      case On.MessageReactionRemove: {
        const {
          user_id: userId,
          message_id: messageId,
          emoji: { id: customId, name: emoji },
        } = data;
        const isBot = userId === reading.botUserId || ('member' in data && data.member?.user.bot);
        if (isBot || customId || !emoji) return undefined;
        const removed = type === On.MessageReactionRemove;
        return {
          channelId: data.channel_id,
          arrivals: ({ address }) => [{ type: 'reaction', address, messageId, userId, emoji, removed }],
        };
      }
      case On.InteractionCreate: {
        const press = acceptPress(reading.requests, log, data);
        if (!press || !data.channel) return undefined;
        return { channelId: data.channel.id, arrivals: ({ address }) => [{ ...press, address }] };
      }
      default:
        return undefined;
    }
  };
}
