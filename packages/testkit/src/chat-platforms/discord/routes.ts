// The routes of Discord's HTTP API, version 10. A route that gives nothing answers 204.
import { z } from 'zod';
import {
  createMessage,
  deleteMessage,
  editMessage,
  findMessage,
  followUp,
  parse,
  type Upload,
  WebhookName,
} from './messages.ts';
import { type Chat, type Message, OBFUSCATED, refuse, type Webhook } from './objects.ts';
import type { BotState } from './state.ts';

const WEBHOOKS_PER_CHANNEL = 15;
const EMOJI = /^(?:\p{Extended_Pictographic}|\p{Regional_Indicator}|[#*\d]\ufe0f)[^\w\s]*$/u;

export interface Call {
  bot: BotState;
  query: URLSearchParams;
  json: unknown;
  files: Upload[];
  gatewayUrl: string;
}

/** It gets the parts of the path that stand where its pattern has a `*`. */
type Route = (call: Call, ...parts: string[]) => unknown;

const WebhookFields = z.object({
  name: WebhookName,
  avatar: z
    .string()
    .regex(/^data:image\/(png|jpeg|gif|webp);base64,/)
    .nullish(),
});

function webhookFields(json: unknown): Pick<Webhook, 'name' | 'picture'> {
  const { name, avatar } = parse(WebhookFields, json);
  if (avatar === undefined) return { name };
  return { name, picture: avatar ? Buffer.from(avatar.slice(avatar.indexOf(',') + 1), 'base64') : undefined };
}

const shown = ({ picture, ...webhook }: Webhook): object => ({ ...webhook, avatar: picture ? 'hash' : null });

function webhooksOf(bot: BotState, channelId: string): Webhook[] {
  const chat = bot.open(channelId);
  if (!chat.channel.guild_id || chat.channel.thread_metadata) refuse(50024);
  bot.need('manageWebhooks', chat);
  return [...bot.webhooks.values()].filter((webhook) => webhook.channel_id === channelId);
}

function throughWebhook({ bot, query }: Call, id: string, token: string): [Chat, Webhook] {
  const webhook = bot.webhooks.get(id) ?? refuse(10015);
  if (webhook.token !== token) refuse(50027);
  const chat = bot.chats.get(query.get('thread_id') ?? webhook.channel_id);
  if (!chat || (query.has('thread_id') && chat.channel.parent_id !== webhook.channel_id)) refuse(10003);
  return [chat, webhook];
}

/** Gives the newest first, even of the messages that follow `after`. */
function history({ bot, query }: Call, channelId: string): Message[] {
  const { messages, channel } = bot.open(channelId);
  const limit = parse(z.coerce.number().min(1).max(100), query.get('limit') ?? 50);
  if (channel.guild_id && bot.denied.has('readMessageHistory')) return [];
  if (!query.has('after')) return messages.slice(-limit).reverse();
  const after = BigInt(parse(z.string().regex(/^\d+$/), query.get('after')));
  const newer = messages.filter(({ id }) => BigInt(id) > after);
  return newer.slice(0, limit).reverse();
}

function setReaction(removed: boolean): Route {
  return ({ bot }, channelId, messageId, emoji) => {
    const chat = bot.open(channelId);
    const message = findMessage(chat, messageId);
    if (!EMOJI.test(emoji)) refuse(10014);
    if (chat.channel.thread_metadata?.archived) refuse(50083);
    message.reactions = (message.reactions ?? []).filter((reaction) => reaction.emoji.name !== emoji);
    if (!removed) message.reactions.push({ me: true, count: 1, emoji: { id: null, name: emoji } });
    bot.gateway.dispatch(removed ? 'MESSAGE_REACTION_REMOVE' : 'MESSAGE_REACTION_ADD', {
      user_id: bot.user.id,
      channel_id: channelId,
      message_id: messageId,
      guild_id: chat.channel.guild_id,
      emoji: { id: null, name: emoji },
    });
    bot.acts.add({ type: 'reaction', place: chat.place, messageId, emoji, removed });
  };
}

function ofGuild(read: (bot: BotState, id: string) => unknown): Route {
  return ({ bot }, guildId, id) => (guildId === bot.guildId ? read(bot, id) : refuse(10004));
}

export const BOT_ROUTES: Record<string, Route> = {
  'GET /users/@me': ({ bot }) => bot.user,
  'GET /applications/@me': ({ bot }) => ({ id: bot.applicationId, bot: bot.user }),
  'GET /gateway/bot': ({ bot: { gateway }, gatewayUrl }) => ({
    url: gatewayUrl,
    shards: gateway.shards,
    session_start_limit: gateway.startLimit,
  }),
  'POST /users/@me/channels': ({ bot, json }) => {
    const id = parse(z.object({ recipient_id: z.string() }), json).recipient_id;
    return bot.users.has(id) ? bot.chatAt({ id }).channel : refuse(10013);
  },
  'GET /guilds/*/roles': ofGuild((bot) => bot.roles),
  'GET /guilds/*/channels': ofGuild((bot) => bot.channels().filter(({ flags }) => flags !== OBFUSCATED)),
  'GET /guilds/*/threads/active': ofGuild((bot) => ({ threads: bot.activeThreads(), members: [] })),
  'GET /guilds/*/members/*': ofGuild((bot, id) => ({
    user: bot.users.get(id) ?? refuse(10013),
    nick: bot.nicknames.get(id) ?? null,
  })),
  'GET /channels/*': ({ bot }, id) => bot.open(id).channel,
  'GET /channels/*/messages': history,
  'GET /channels/*/messages/*': ({ bot }, channelId, id) => {
    const chat = bot.open(channelId);
    return chat.channel.guild_id && bot.denied.has('readMessageHistory') ? refuse(50001) : findMessage(chat, id);
  },
  'POST /channels/*/messages': (call, id) => createMessage(call.bot, call.bot.open(id), call),
  'PATCH /channels/*/messages/*': ({ bot, json }, channelId, id) => editMessage(bot, bot.open(channelId), id, json),
  'DELETE /channels/*/messages/*': ({ bot }, channelId, id) => deleteMessage(bot, bot.open(channelId), id),
  'PUT /channels/*/messages/*/reactions/*/@me': setReaction(false),
  'DELETE /channels/*/messages/*/reactions/*/@me': setReaction(true),
  'POST /channels/*/typing': ({ bot }, id) => bot.acts.add({ type: 'typing', place: bot.open(id).place }),
  'GET /channels/*/webhooks': ({ bot }, id) => webhooksOf(bot, id).map(shown),
  'POST /channels/*/webhooks': ({ bot, json }, id) => {
    if (webhooksOf(bot, id).length >= WEBHOOKS_PER_CHANNEL) refuse(30007);
    return shown(bot.addWebhook(id, { ...webhookFields(json), application_id: bot.applicationId }));
  },
};

/** These routes have their credential in the path, and are not counted against the bot's global limit. */
export const TOKEN_ROUTES: Record<string, Route> = {
  'PATCH /webhooks/*/*': (call, id, token) =>
    shown(Object.assign(throughWebhook(call, id, token)[1], webhookFields(call.json))),
  'POST /webhooks/*/*': async (call, id, token) => {
    const interaction = id === call.bot.applicationId ? call.bot.interactions.get(token) : undefined;
    if (interaction?.acknowledged) return followUp(call.bot, interaction.userId, call.json);
    const [chat, webhook] = throughWebhook(call, id, token);
    const message = await createMessage(call.bot, chat, call, webhook);
    return call.query.get('wait') === 'true' ? message : undefined;
  },
  'PATCH /webhooks/*/*/messages/*': (call, id, token, messageId) => {
    const [chat, webhook] = throughWebhook(call, id, token);
    return editMessage(call.bot, chat, messageId, call.json, webhook);
  },
  'DELETE /webhooks/*/*/messages/*': (call, id, token, messageId) => {
    const [chat, webhook] = throughWebhook(call, id, token);
    return deleteMessage(call.bot, chat, messageId, webhook);
  },
  'POST /interactions/*/*/callback': ({ bot, json }, id, token) => {
    const interaction = bot.interactions.get(token);
    if (interaction?.acknowledged) refuse(40060);
    if (interaction?.id !== id || interaction.deadline.aborted) refuse(10062);
    parse(z.object({ type: z.literal([5, 6]) }), json);
    interaction.acknowledged = true;
  },
};
