// The methods of Slack's Web API that write, after https://docs.slack.dev/reference/methods.
import type { ShownMessage } from '../imitation.ts';
import { conversationOf, type Method, messageOf, TIER } from './reading.ts';
import { type Arguments, EMOJI, type Rendered, render } from './rendering.ts';
import { type Conversation, type Fields, newId, Refusal, type Stored, type Workspace } from './workspace.ts';

const LARGEST_FILE = 1024 ** 3;

function writable(conversation: Conversation): Conversation {
  if (conversation.refusal) throw new Refusal(conversation.refusal);
  return conversation;
}

function ownMessage(workspace: Workspace, args: Arguments, error: string): Stored & { shown: ShownMessage } {
  const message = messageOf(workspace, args.channel, args.ts);
  if (!message.shown) throw new Refusal(error);
  return message as Stored & { shown: ShownMessage };
}

/** Slack ignores a custom name and picture, with no error, if the app lacks the scope for them. */
function show(
  workspace: Workspace,
  conversation: Conversation,
  args: Arguments,
  { text, effects, buttons, labels }: Rendered,
  attached?: { body: Fields; shown: ShownMessage['file'] },
): Stored {
  const username = workspace.hasScope('chat:write.customize') ? args.username : undefined;
  const author = username ? { subtype: 'bot_message', username } : { user: workspace.botUserId };
  const fields = {
    ...author,
    bot_id: workspace.botId,
    text: args.text?.slice(0, 40_000) ?? '',
    blocks: args.blocks && JSON.parse(args.blocks),
    metadata: args.metadata && JSON.parse(args.metadata),
    files: attached && [attached.body],
  };
  const message = workspace.post(conversation, fields, args.thread_ts);
  message.buttons = buttons;
  message.shown = {
    id: message.body.ts,
    place: workspace.placeOf(message),
    text,
    effects,
    speaker: username ? { name: username, picture: args.icon_url } : undefined,
    file: attached?.shown,
    buttons: labels,
    deleted: false,
    at: performance.now(),
  };
  workspace.shown.add(message.shown);
  return message;
}

function react(workspace: Workspace, args: Arguments, removed: boolean): Fields {
  const message = messageOf(workspace, args.channel, args.timestamp);
  const { name = '' } = args;
  const emoji = EMOJI[name];
  if (!emoji) throw new Refusal('invalid_name');
  const has = message.reactions.get(name)?.has(workspace.botUserId) ?? false;
  if (has !== removed) throw new Refusal(has ? 'already_reacted' : 'no_reaction');
  workspace.react(message, workspace.botUserId, name, removed);
  workspace.acts.add({
    type: 'reaction',
    place: workspace.placeOf(message),
    messageId: message.body.ts,
    emoji,
    removed,
  });
  return {};
}

/** Slack tells a file's type from its content and its name. */
function kindOf(name: string): 'photo' | 'voice' | 'document' {
  if (/\.(png|jpe?g|gif|webp)$/i.test(name)) return 'photo';
  return /\.(ogg|oga|opus|mp3|m4a|wav|webm|flac|aac)$/i.test(name) ? 'voice' : 'document';
}

export const WRITING: Record<string, Method> = {
  'conversations.open': {
    perMinute: TIER[3],
    scope: 'im:write',
    run(workspace, { users = '' }) {
      if (!workspace.users.has(users)) throw new Refusal('user_not_found');
      return { channel: { id: workspace.conversation(users).id } };
    },
  },
  'chat.postMessage': {
    perMinute: TIER.special,
    scope: 'chat:write',
    run(workspace, args) {
      const conversation = writable(workspace.conversation(args.channel ?? ''));
      if (!args.text && !args.blocks) throw new Refusal('no_text');
      const rendered = render(args);
      return () => {
        const { body } = show(workspace, conversation, args, rendered);
        return { channel: conversation.id, ts: body.ts, message: body };
      };
    },
  },
  'chat.postEphemeral': {
    perMinute: TIER[4],
    scope: 'chat:write',
    run(workspace, args) {
      writable(conversationOf(workspace, args.channel));
      if (!args.user || !workspace.users.has(args.user)) throw new Refusal('user_not_in_channel');
      workspace.acts.add({ type: 'answer', userId: args.user, text: render(args).text });
      return { message_ts: workspace.nextTs() };
    },
  },
  'chat.update': {
    perMinute: TIER[3],
    scope: 'chat:write',
    run(workspace, args) {
      const message = ownMessage(workspace, args, 'cant_update_message');
      if (!args.text && !args.blocks) throw new Refusal('no_text');
      if ((args.text?.length ?? 0) > 4000) throw new Refusal('msg_too_long');
      // This method has no `mrkdwn` or `unfurl_media`, and its `parse` is `client` unless it is given.
      const { text, effects, labels } = render({ ...args, mrkdwn: undefined, unfurl_media: undefined });
      Object.assign(message.shown, { text, effects, buttons: labels });
      const edited = { user: workspace.botId, ts: workspace.nextTs() };
      workspace.change(message, { text: args.text, blocks: args.blocks && JSON.parse(args.blocks), edited });
      workspace.acts.add({ type: 'edit', place: message.shown.place, messageId: message.body.ts });
      return { channel: args.channel, ts: args.ts };
    },
  },
  'chat.delete': {
    perMinute: TIER[3],
    scope: 'chat:write',
    run(workspace, args) {
      const message = ownMessage(workspace, args, 'cant_delete_message');
      message.shown.deleted = true;
      workspace.remove(message);
      workspace.acts.add({ type: 'delete', place: message.shown.place, messageId: message.body.ts });
      return { channel: args.channel, ts: args.ts };
    },
  },
  'reactions.add': { perMinute: TIER[3], scope: 'reactions:write', run: (each, args) => react(each, args, false) },
  'reactions.remove': { perMinute: TIER[2], scope: 'reactions:write', run: (each, args) => react(each, args, true) },
  'files.getUploadURLExternal': {
    perMinute: TIER[4],
    scope: 'files:write',
    run(workspace, { filename, length }) {
      if (!filename || !Number(length)) throw new Refusal('missing_argument');
      if (Number(length) > LARGEST_FILE) throw new Refusal('file_upload_size_restricted');
      const id = newId('F');
      workspace.files.set(id, { body: { id, name: filename, size: Number(length) }, completed: false });
      return { file_id: id, upload_url: `${workspace.origin}/upload/v1/${id}` };
    },
  },
  'files.completeUploadExternal': {
    perMinute: TIER[4],
    scope: 'files:write',
    run(workspace, args) {
      const [{ id, title }] = JSON.parse(args.files ?? '[{}]');
      const file = workspace.files.get(id);
      if (!file?.bytes || file.completed) throw new Refusal('file_not_found');
      const conversation = writable(conversationOf(workspace, args.channel_id));
      const { initial_comment: text, thread_ts, username, icon_url } = args;
      const content = { text, blocks: text ? undefined : args.blocks, thread_ts, username, icon_url };
      const rendered = render(content);
      const shown = { kind: kindOf(String(file.body.name)), bytes: file.bytes };
      return () => {
        file.completed = true;
        void workspace.scan().then(() => {
          file.sharedIn = show(workspace, conversation, content, rendered, { body: { ...file.body, title }, shown });
        });
        return { files: [{ id, title }] };
      };
    },
  },
};
