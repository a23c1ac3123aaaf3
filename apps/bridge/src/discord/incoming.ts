// Turns a Discord message into what the core takes: plain text, with names in place of Discord's tags.
import { type APIMessage, type APIUser, MessageType } from '@discordjs/core';
import type { Address, Incoming, Person, ThreadStart } from '../platform.ts';
import { attachmentsOf } from './attachments.ts';
import type { Channel, Directory } from './directory.ts';
import type { Requests } from './requests.ts';
import { timeOf } from './snowflake.ts';

/** What reading a message takes. */
export interface Reading {
  requests: Requests;
  directory: Directory;
  botUserId: string;
  apiUrl: string;
  signal: AbortSignal;
}

type Member = { nick?: string | null } | undefined;
/** Only a message from the gateway has its members, and so their nicknames. */
export type Message = APIMessage & { member?: Member };
type Text = Pick<APIMessage, 'content'> & { mentions?: (APIUser & { member?: Member })[] };

const TAG = /<(@!?|@&|#)(\d{1,20})>|<a?(:\w+:)\d+>|<(\/[^:<>]+):\d+>|<t:(-?\d{1,12})(?::[a-zA-Z])?>/g;

export function personOf(user: APIUser, member: Member): Person {
  return { id: user.id, name: member?.nick ?? user.global_name ?? user.username };
}

export function isFromPerson({ author, webhook_id, type }: APIMessage): boolean {
  return !author.bot && !author.system && !webhook_id && (type === MessageType.Default || type === MessageType.Reply);
}

export async function plainText({ directory, signal }: Reading, { guildId }: Channel, message: Text): Promise<string> {
  const names = new Map((message.mentions ?? []).map((user) => [user.id, personOf(user, user.member).name]));
  if (guildId && message.content.includes('<@&')) {
    for (const role of await directory.roles(guildId, signal)) names.set(role.id, role.name.replace(/^@/, ''));
  }
  for (const id of message.content.match(/(?<=<#)\d+(?=>)/g) ?? []) {
    const name = guildId && (await directory.channelName(guildId, id, signal));
    if (name) names.set(id, name);
  }
  return message.content.replace(TAG, (_, sign?: string, id = '', emoji?: string, command?: string, time?: string) => {
    if (sign) return `${sign[0]}${names.get(id) ?? 'unknown'}`;
    return emoji ?? command ?? new Date(Number(time) * 1000).toISOString().replace(/T(\d\d:\d\d).*/, ' $1 UTC');
  });
}

/** Discord gives each bot a role with the bot's name, and people pick that from the list as often as the bot. */
async function mentionsOf(reading: Reading, { guildId }: Channel, message: Message): Promise<string[]> {
  const { directory, botUserId, signal } = reading;
  const ids = new Set(message.mentions.map(({ id }) => id));
  const roles = guildId && message.mention_roles.length > 0 ? await directory.roles(guildId, signal) : [];
  if (roles.some(({ id, tags }) => tags?.bot_id === botUserId && message.mention_roles.includes(id)))
    ids.add(botUserId);
  return [...ids];
}

export async function toIncoming(reading: Reading, channel: Channel, message: Message): Promise<Incoming> {
  const snapshots = (message.message_snapshots ?? []).map((snapshot) => snapshot.message);
  const forwarded = [];
  for (const snapshot of snapshots) {
    // What a bot or a feed posts is often an embed with no content.
    const embedded = snapshot.embeds.flatMap(({ title, description }) => [title, description]);
    const content = snapshot.content || embedded.filter(Boolean).join('\n');
    forwarded.push({ from: undefined, text: await plainText(reading, channel, { ...snapshot, content }) });
  }
  return {
    type: 'message',
    address: channel.address,
    messageId: message.id,
    at: timeOf(message.id),
    user: personOf(message.author, message.member),
    text: await plainText(reading, channel, message),
    mentions: await mentionsOf(reading, channel, message),
    replyTo: message.type === MessageType.Reply ? message.message_reference?.message_id : undefined,
    forwarded: forwarded.length > 0 ? forwarded : undefined,
    attachments: [
      ...attachmentsOf(message, reading.apiUrl),
      ...snapshots.flatMap((part) => attachmentsOf(part, reading.apiUrl)).map((each) => ({ ...each, forwarded: true })),
    ],
    title: channel.name,
    metadata: { discord: { messageId: message.id, channelId: channel.id, guildId: channel.guildId ?? null } },
  };
}

/** A thread has the id of its first message. That lies in the parent channel, or for a forum post in the thread. */
export async function readThreadStart(reading: Reading, address: Address): Promise<ThreadStart | undefined> {
  if (address.kind !== 'group' || !address.threadId) return undefined;
  const { requests, directory, signal } = reading;
  const { channelId, threadId } = address;
  const parent = await directory.channel(channelId, signal);
  const holder = parent?.isForum ? threadId : channelId;
  const message = await requests.read((api, options) => api.channels.getMessage(holder, threadId, options), signal);
  if (!parent || !message || message.type === MessageType.ThreadCreated) return undefined;
  return {
    messageId: message.id,
    at: timeOf(message.id),
    name: personOf(message.author, undefined).name,
    userId: isFromPerson(message) ? message.author.id : undefined,
    text: await plainText(reading, parent, message),
  };
}
