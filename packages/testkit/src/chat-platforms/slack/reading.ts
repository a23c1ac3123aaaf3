// The methods of Slack's Web API that read, after https://docs.slack.dev/reference/methods.
import type { Arguments } from './rendering.ts';
import { type Conversation, FAMILY, type Fields, Refusal, type Stored, type Workspace } from './workspace.ts';

export interface Method {
  /** The calls a minute that its tier allows. */
  perMinute: number;
  scope?: string;
  /** A method that shows a message gives a function that does so, once its checks have passed. */
  run(workspace: Workspace, args: Arguments): Fields | (() => Fields);
}

export const TIER = { 2: 20, 3: 50, 4: 100, special: 600 };

export class MissingScope extends Refusal {
  constructor(readonly needed: string) {
    super('missing_scope');
  }
}

export function needScope(workspace: Workspace, scope: string): void {
  if (!workspace.hasScope(scope)) throw new MissingScope(scope);
}

/** Finds a conversation by its own id. Only `chat.postMessage` takes a user's in its place. */
export function conversationOf(workspace: Workspace, id: string | undefined): Conversation {
  const conversation = workspace.conversations.get(id ?? '');
  if (!conversation) throw new Refusal('channel_not_found');
  return conversation;
}

export function messageOf(workspace: Workspace, channel: string | undefined, ts: string | undefined): Stored {
  const message = conversationOf(workspace, channel).messages.find(({ body }) => body.ts === ts);
  if (!message) throw new Refusal('message_not_found');
  return message;
}

function readable(workspace: Workspace, args: Arguments): Stored[] {
  const conversation = conversationOf(workspace, args.channel);
  needScope(workspace, `${FAMILY[conversation.type]}:history`);
  if (conversation.refusal === 'not_in_channel') throw new Refusal('not_in_channel');
  if (args.oldest && !/^\d+(\.\d{1,6})?$/.test(args.oldest)) throw new Refusal('invalid_ts_oldest');
  return conversation.messages;
}

/** Gives the page that begins at the cursor, which names its first item. */
function page(workspace: Workspace, args: Arguments, field: string, items: Fields[]): Fields {
  const cursorOf = (item: Fields | undefined): string => (item ? btoa(`next:${item.ts ?? item.id}`) : '');
  const start = args.cursor ? items.findIndex((item) => cursorOf(item) === args.cursor) : 0;
  if (start < 0) throw new Refusal('invalid_cursor');
  const end = start + Math.min(Number(args.limit ?? 100), workspace.pageSize);
  const response_metadata = { next_cursor: cursorOf(items[end]) };
  return { [field]: items.slice(start, end), has_more: end < items.length, response_metadata };
}

function bodies(messages: Stored[], args: Arguments): Fields[] {
  return messages.map(({ body }) => {
    const metadata = body.metadata as Fields | undefined;
    if (!metadata || args.include_all_metadata === 'true') return body;
    return { ...body, metadata: { event_type: metadata.event_type } };
  });
}

const isAfter = ({ body }: Stored, args: Arguments): boolean => Number(body.ts) > Number(args.oldest ?? 0);

function describe({ id, type, name, user }: Conversation): Fields {
  if (type === 'im') return { id, is_im: true, user };
  return {
    id,
    name,
    is_im: false,
    is_channel: type !== 'mpim',
    is_mpim: type === 'mpim',
    is_private: type !== 'channel',
  };
}

const TYPES: Record<string, Conversation['type']> = {
  public_channel: 'channel',
  private_channel: 'group',
  mpim: 'mpim',
  im: 'im',
};

export const READING: Record<string, Method> = {
  'auth.test': {
    perMinute: TIER.special,
    run: ({ teamId, botId, botUserId }) => ({ user: 'kith', team_id: teamId, user_id: botUserId, bot_id: botId }),
  },
  'users.info': {
    perMinute: TIER[4],
    scope: 'users:read',
    run(workspace, { user: id = '' }) {
      const user = workspace.users.get(id);
      if (!user) throw new Refusal('user_not_found');
      const profile = {
        display_name: '',
        real_name: user.name,
        ...(id === workspace.botUserId && { api_app_id: workspace.appId }),
      };
      return { user: { id, name: user.name.toLowerCase(), real_name: user.name, is_bot: user.bot, profile } };
    },
  },
  'users.conversations': {
    perMinute: TIER[2],
    run(workspace, args) {
      const types = (args.types ?? 'public_channel').split(',').map((name) => TYPES[name]);
      for (const type of types) {
        if (!type) throw new Refusal('invalid_types');
        needScope(workspace, `${FAMILY[type]}:read`);
      }
      const joined = [...workspace.conversations.values()].filter(({ refusal }) => refusal !== 'not_in_channel');
      return page(workspace, args, 'channels', joined.filter(({ type }) => types.includes(type)).map(describe));
    },
  },
  'conversations.info': {
    perMinute: TIER[3],
    run(workspace, args) {
      const conversation = conversationOf(workspace, args.channel);
      needScope(workspace, `${FAMILY[conversation.type]}:read`);
      return { channel: describe(conversation) };
    },
  },
  'conversations.history': {
    perMinute: TIER[3],
    run(workspace, args) {
      const inChannel = ({ body }: Stored): boolean =>
        (body.thread_ts ?? body.ts) === body.ts || body.subtype === 'thread_broadcast';
      const messages = readable(workspace, args).filter((message) => inChannel(message) && isAfter(message, args));
      return page(workspace, args, 'messages', bodies(messages.reverse(), args));
    },
  },
  'conversations.replies': {
    perMinute: TIER[3],
    run(workspace, args) {
      const all = readable(workspace, args);
      const first = all.find(({ body }) => body.ts === args.ts);
      if (!first) throw new Refusal('thread_not_found');
      const replies = all.filter((each) => each !== first && each.body.thread_ts === args.ts && isAfter(each, args));
      return page(workspace, args, 'messages', bodies([first, ...replies], args));
    },
  },
  'reactions.get': {
    perMinute: TIER[3],
    scope: 'reactions:read',
    run(workspace, args) {
      const message = messageOf(workspace, args.channel, args.timestamp);
      const reactions = [...message.reactions].map(([name, users]) => ({ name, users: [...users], count: users.size }));
      return { type: 'message', message: { ...message.body, reactions: reactions.filter(({ count }) => count) } };
    },
  },
  'files.info': {
    perMinute: TIER[4],
    scope: 'files:read',
    run(workspace, args) {
      const file = workspace.files.get(args.file ?? '');
      if (!file) throw new Refusal('file_not_found');
      if (!file.sharedIn) return { file: { ...file.body, shares: {} } };
      const { conversation, body } = file.sharedIn;
      const share = { [conversation.id]: [{ ts: body.ts, thread_ts: body.thread_ts }] };
      return { file: { ...file.body, shares: { [conversation.type === 'channel' ? 'public' : 'private']: share } } };
    },
  },
};
