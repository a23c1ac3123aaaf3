// The objects of Discord's API, with the fields that the imitation keeps.
import { Raw } from '../../http.ts';
import type { ChatPlace, ShownMessage } from '../imitation.ts';

const EPOCH = 1_420_070_400_000n;
let lastId = 0n;

/** Makes an id that holds the time, and is greater than every earlier one. */
export function snowflake(): string {
  const now = (BigInt(Date.now()) - EPOCH) << 22n;
  lastId = now > lastId ? now : lastId + 1n;
  return String(lastId);
}

export const CHANNEL = { text: 0, direct: 1, thread: 11, forum: 15 };
export const FLAG = { suppressEmbeds: 1 << 2, ephemeral: 1 << 6, silent: 1 << 12, voice: 1 << 13, snapshot: 1 << 14 };
/** The flag of a channel that the bot cannot view. */
export const OBFUSCATED = 1 << 17;

export interface User {
  id: string;
  username: string;
  global_name: string | null;
  bot?: boolean;
}

export interface Channel {
  id: string;
  type: number;
  last_message_id: string | null;
  name?: string;
  flags?: number;
  guild_id?: string;
  parent_id?: string;
  recipients?: User[];
  thread_metadata?: { archived: boolean; locked: boolean };
}

export interface Message {
  id: string;
  channel_id: string;
  type: number;
  author: User;
  content: string;
  timestamp: string;
  edited_timestamp: string | null;
  flags: number;
  mentions: User[];
  mention_roles: string[];
  attachments: object[];
  embeds: object[];
  components: { type: number; components: { label: string; custom_id: string }[] }[];
  reactions?: { me: boolean; count: number; emoji: { id: null; name: string } }[];
  webhook_id?: string;
  [field: string]: unknown;
}

export interface Webhook {
  id: string;
  type: 1;
  channel_id: string;
  name: string;
  token: string;
  application_id: string | null;
  picture?: Uint8Array | undefined;
}

/** A channel, and what Discord knows of it that its object does not show. */
export interface Chat {
  channel: Channel;
  place: ChatPlace;
  messages: Message[];
  shut: boolean;
  limitedUntil: number;
}

/** A message of the bot. `customIds` are those of the buttons that it first had. */
export interface Sent {
  shown: ShownMessage;
  customIds: string[];
}

/** The statuses and texts of the JSON error codes. */
const ERRORS = {
  10003: [404, 'Unknown Channel'],
  10004: [404, 'Unknown Guild'],
  10008: [404, 'Unknown Message'],
  10013: [404, 'Unknown User'],
  10014: [400, 'Unknown Emoji'],
  10015: [404, 'Unknown Webhook'],
  10062: [404, 'Unknown interaction'],
  30007: [400, 'Maximum number of webhooks reached (15)'],
  40005: [413, 'Request entity too large'],
  40060: [400, 'Interaction has already been acknowledged.'],
  50001: [403, 'Missing Access'],
  50005: [403, 'Cannot edit a message authored by another user'],
  50006: [400, 'Cannot send an empty message'],
  50007: [403, 'Cannot send messages to this user'],
  50008: [400, 'Cannot send messages in a non-text channel'],
  50013: [403, 'Missing Permissions'],
  50024: [400, 'Cannot execute action on this channel type'],
  50027: [401, 'Invalid Webhook Token'],
  50035: [400, 'Invalid Form Body'],
  50083: [400, 'Thread is archived'],
  50159: [400, 'Voice messages do not support additional content'],
  50160: [400, 'Voice messages must have a single audio attachment'],
  50161: [400, 'Voice messages must have supporting metadata'],
  50162: [400, 'Voice messages cannot be edited'],
  50173: [400, 'You cannot send voice messages in this channel'],
  160002: [400, 'Cannot reply without permission to read message history'],
  160005: [403, 'Thread is locked'],
  200000: [400, 'Message was blocked by automatic moderation'],
  220001: [400, 'Webhooks posted to forum channels must have a thread_name or thread_id'],
} as const;

/** Ends a request with one of Discord's errors. The server catches the answer and sends it. */
export function refuse(code: keyof typeof ERRORS): never {
  const [status, message] = ERRORS[code];
  throw new Raw(status, { code, message });
}
