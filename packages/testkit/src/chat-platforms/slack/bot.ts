// What the people of a workspace do, and what a test can make Slack do to the app.
import { randomUUID } from 'node:crypto';
import { Inbox } from '../../inbox.ts';
import type { ChatPlace, ChatUser, ImitatedBot, Written } from '../imitation.ts';
import { EMOJI } from './rendering.ts';
import { type ConversationType, type Fields, newId, type Stored, type Workspace } from './workspace.ts';

const shortName = (emoji: string): string | undefined =>
  Object.keys(EMOJI).find((name) => EMOJI[name]?.replaceAll('\ufe0f', '') === emoji.replaceAll('\ufe0f', ''));

/** Writes what a person typed as Slack stores it: with entities, links in angle brackets, and emoji by name. */
function stored(typed: string): string {
  return typed
    .replace(/[&<>]/g, (character) => ({ '&': '&amp;', '<': '&lt;' })[character] ?? '&gt;')
    .replace(/https?:\/\/\S+/g, '<$&>')
    .replace(/\p{Emoji_Presentation}/gu, (emoji) => (shortName(emoji) ? `:${shortName(emoji)}:` : emoji));
}

export class SlackApp implements ImitatedBot {
  readonly settings: { botToken: string; appToken: string; apiUrl: string };
  readonly secrets: string[];
  readonly shown: ImitatedBot['shown'];
  readonly acts: ImitatedBot['acts'];
  readonly acknowledged: Inbox<string>;
  readonly connections: Inbox<number>;
  /** Every call of the Web API, with the error that it got. */
  readonly calls = new Inbox<{ method: string; error?: string }>();
  onSend: ImitatedBot['onSend'] = (accept) => accept();
  /** Runs before each call of the Web API. If it gives the name of an error, that is the answer. */
  onCall: (method: string, args: Fields) => Promise<string | undefined> | string | undefined = () => undefined;

  constructor(readonly workspace: Workspace) {
    const { botToken, appToken, origin } = workspace;
    this.settings = { botToken, appToken, apiUrl: `${origin}/api/` };
    this.secrets = [botToken, appToken];
    this.shown = workspace.shown;
    this.acts = workspace.acts;
    this.acknowledged = workspace.sockets.acknowledged;
    this.connections = workspace.sockets.connections;
  }

  addUser(name: string, { bot = false } = {}): ChatUser {
    const id = newId('U');
    this.workspace.users.set(id, { name, bot });
    return { id, name };
  }

  directChat(user: ChatUser): ChatPlace {
    return this.workspace.place(this.workspace.conversation(user.id));
  }

  addGroup(name: string, type: Exclude<ConversationType, 'im'> = 'channel'): ChatPlace {
    return this.workspace.place(this.workspace.addConversation(type, name));
  }

  addThread(group: ChatPlace, messageId: string): ChatPlace {
    return this.workspace.place(this.workspace.conversation(group.id), messageId);
  }

  write(user: ChatUser, place: ChatPlace, content: string | Written): string {
    const written = typeof content === 'string' ? { text: content } : content;
    const { photo, voice, forwarded, mentions = [] } = written;
    const before = written.mentionsBot ? `<@${this.workspace.botUserId}>` : '';
    const text = [before, stored(written.text ?? ''), ...mentions.map(({ id }) => `<@${id}>`)]
      .filter(Boolean)
      .join(' ');
    const owner = forwarded ? newId('U') : user.id;
    const files = [
      photo && this.addFile(photo, { user: owner, name: 'image.png', mimetype: 'image/png' }),
      voice &&
        this.addFile(voice, { user: owner, name: 'audio_message.m4a', mimetype: 'audio/mp4', subtype: 'slack_audio' }),
    ].filter(Boolean);
    const shared = forwarded && { author_name: forwarded.from, text: stored(forwarded.text) };
    return this.post(user, place, {
      text,
      ...(files.length > 0 && { subtype: 'file_share', files }),
      ...(shared && { attachments: [{ ...shared, is_share: true, is_msg_unfurl: true }] }),
    });
  }

  /** Posts a message with exactly these fields. */
  post(user: ChatUser, place: ChatPlace, fields: Fields): string {
    const message = { user: user.id, client_msg_id: randomUUID(), ...fields };
    return this.workspace.post(this.workspace.conversation(place.id), message, place.threadId).body.ts;
  }

  /** Keeps a person's file, and gives it as a message lists it. */
  addFile(bytes: Uint8Array, fields: Fields): Fields {
    const id = newId('F');
    const url = `${this.workspace.origin}/files-pri/${id}`;
    const body = { id, mode: 'hosted', size: bytes.length, url_private: url, url_private_download: url, ...fields };
    this.workspace.files.set(id, { body, bytes, completed: true });
    return body;
  }

  message(messageId: string): Stored {
    const message = this.workspace.messages.get(messageId);
    if (!message) throw new Error(`Slack has no message ${messageId}`);
    return message;
  }

  edit(messageId: string, text: string): void {
    const message = this.message(messageId);
    const edited = { user: message.body.user, ts: this.workspace.nextTs() };
    this.workspace.change(message, { text: stored(text), edited });
  }

  delete(messageId: string): void {
    this.workspace.remove(this.message(messageId));
  }

  /** Takes an emoji, or the name of a custom one. */
  react(user: ChatUser, messageId: string, emoji: string, options?: { removed: boolean }): void {
    const name = /^\w+$/.test(emoji) ? emoji : shortName(emoji);
    if (!name) throw new Error(`The imitation of Slack has no name for ${emoji}`);
    this.workspace.react(this.message(messageId), user.id, name, options?.removed ?? false);
  }

  press(user: ChatUser, messageId: string, button: number): void {
    const { conversation, body, buttons } = this.message(messageId);
    if (!buttons?.[button]) throw new Error(`The message ${messageId} never had the button ${button}`);
    this.workspace.sockets.sendInteraction({
      type: 'block_actions',
      user: { id: user.id, username: user.name.toLowerCase(), team_id: this.workspace.teamId },
      container: { type: 'message', message_ts: body.ts, channel_id: conversation.id, is_ephemeral: false },
      channel: { id: conversation.id, name: conversation.name || 'directmessage' },
      message: body,
      actions: [{ ...buttons[button], action_ts: this.workspace.nextTs() }],
    });
  }

  /** Nobody can block an app, but a direct chat is closed once its user is deactivated. */
  shutOut(place: ChatPlace): void {
    const conversation = this.workspace.conversation(place.id);
    conversation.refusal = conversation.type === 'im' ? 'is_archived' : 'not_in_channel';
  }

  loseFiles(): void {
    this.workspace.files.clear();
  }

  revoke(): void {
    this.workspace.revoked = true;
    this.workspace.sockets.dismiss('link_disabled');
  }

  disconnect(): void {
    this.workspace.sockets.break();
  }

  limit(place: ChatPlace, seconds: number): void {
    this.workspace.conversation(place.id).limitedUntil = performance.now() + seconds * 1000;
  }
}
