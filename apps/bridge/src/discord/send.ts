// Sends a message as the bot or as one of its cast, and finds one whose outcome is not known.
import { type APIMessage, RESTJSONErrorCodes as Code, MessageFlags } from '@discordjs/core';
import type { RawFile } from '@discordjs/rest';
import type { Address, Outgoing, OutgoingFile, Speaker } from '../platform.ts';
import { buttonRow } from './buttons.ts';
import type { Directory } from './directory.ts';
import { escapeMarkup } from './escape.ts';
import { hasCode, refusedAlone } from './failure.ts';
import { messagesSince } from './history.ts';
import type { Requests } from './requests.ts';
import { voiceFields } from './voice.ts';
import { shownName, type Webhooks } from './webhooks.ts';

export interface Writing {
  requests: Requests;
  directory: Directory;
  webhooks: Webhooks;
  botUserId: string;
}

/** Discord pings whoever the content names unless it is told not to, however the content is escaped. */
export const NO_PINGS = { parse: [], replied_user: false };

const ENDINGS: Record<string, string[]> = {
  'image/png': ['.png'],
  'image/jpeg': ['.jpg', '.jpeg'],
  'image/gif': ['.gif'],
  'image/webp': ['.webp'],
  'audio/mpeg': ['.mp3'],
  'audio/ogg': ['.ogg'],
  'audio/wav': ['.wav'],
};

/** Gives a message's content. The bot puts a speaker's name in front when it has no webhook to show it. */
export function contentOf(text: string, speaker?: Speaker): string {
  return escapeMarkup((speaker ? `${shownName(speaker.name)}: ${text}` : text).trim());
}

function speakerOf(to: Address, message: Outgoing): Speaker | undefined {
  return to.kind === 'group' && !message.buttons ? message.speaker : undefined;
}

/** Discord shows a picture or plays a recording only if its name ends as its type does. */
function nameOf({ name, bytes }: OutgoingFile): string {
  const endings = ENDINGS[bytes.type];
  return !endings || endings.some((ending) => name.toLowerCase().endsWith(ending)) ? name : name + endings[0];
}

async function filesOf({ file }: Outgoing): Promise<(RawFile & { data: Buffer })[]> {
  if (!file) return [];
  return [{ name: nameOf(file), contentType: file.bytes.type, data: Buffer.from(await file.bytes.arrayBuffer()) }];
}

/** A second request follows only one that Discord has refused, and leaves out what the bot has no permission for. */
async function sendAsBot({ requests, directory }: Writing, to: Address, message: Outgoing): Promise<APIMessage> {
  const channelId = await directory.channelId(to);
  const content = contentOf(message.text, speakerOf(to, message));
  const files = await filesOf(message);
  const [file] = files;

  async function post(replyTo: string | undefined, voice: ReturnType<typeof voiceFields>): Promise<APIMessage> {
    const body = {
      // For a few minutes, Discord answers a repeated nonce with the message that it already has.
      nonce: message.key,
      enforce_nonce: true,
      allowed_mentions: NO_PINGS,
      ...(replyTo && { message_reference: { message_id: replyTo, fail_if_not_exists: false } }),
      ...(voice && file
        ? {
            flags: MessageFlags.IsVoiceMessage,
            files: [{ data: file.data, name: 'voice-message.ogg', contentType: 'audio/ogg' }],
            attachments: [{ id: 0, filename: 'voice-message.ogg', ...voice }],
          }
        : { flags: MessageFlags.SuppressEmbeds, content, files }),
      ...(message.buttons && { components: [buttonRow(message.buttons)] }),
    };
    return requests
      .once((api) => api.channels.createMessage(channelId, body))
      .catch((error: unknown) => {
        if (replyTo && hasCode(error, Code.CannotReplyWithoutPermissionToReadMessageHistory))
          return post(undefined, voice);
        if (voice && hasCode(error, Code.YouCannotSendVoiceMessagesInThisChannel, Code.MissingPermissions)) {
          return post(replyTo, undefined);
        }
        if (file) refusedAlone(error);
        throw error;
      });
  }

  // A voice message can have nothing but its recording.
  const mayBeVoice = file && message.file?.kind === 'voice' && !content && !message.buttons;
  return post(message.replyTo, mayBeVoice ? voiceFields(file.data) : undefined);
}

/** A webhook cannot reply, has no nonce, and sends a recording as an audio file. */
async function sendAsCast(writing: Writing, to: Address, message: Outgoing): Promise<APIMessage | undefined> {
  const speaker = speakerOf(to, message);
  if (!speaker || to.kind !== 'group') return undefined;
  const body = {
    wait: true as const,
    thread_id: to.threadId,
    username: shownName(speaker.name),
    content: contentOf(message.text),
    allowed_mentions: NO_PINGS,
    flags: MessageFlags.SuppressEmbeds,
    files: await filesOf(message),
  };
  return writing.webhooks.as(to.channelId, speaker, ({ id, token }) =>
    writing.requests.once((api) => api.webhooks.execute(id, token, body)),
  );
}

export async function send(writing: Writing, to: Address, message: Outgoing): Promise<string> {
  return ((await sendAsCast(writing, to, message)) ?? (await sendAsBot(writing, to, message))).id;
}

/** Discord does not say which characters it strips from a text or a name, so only the visible ones are compared. */
const looksLike = (a: string, b: string): boolean => a.replace(/[\s\p{C}]/gu, '') === b.replace(/[\s\p{C}]/gu, '');

/** A fetched message has no nonce, so it is known by its time, its author and its content. */
export async function findSent(
  writing: Writing,
  to: Address,
  message: Outgoing,
  since: number,
): Promise<string | undefined> {
  const { requests, directory, webhooks, botUserId } = writing;
  const speaker = speakerOf(to, message);

  async function matches({ author, content, webhook_id, attachments }: APIMessage): Promise<boolean> {
    if (attachments.length !== (message.file ? 1 : 0)) return false;
    if (!webhook_id) return author.id === botUserId && looksLike(content, contentOf(message.text, speaker));
    if (!speaker || to.kind !== 'group' || !looksLike(content, contentOf(message.text))) return false;
    return (
      looksLike(author.username, shownName(speaker.name)) && Boolean(await webhooks.find(to.channelId, webhook_id))
    );
  }

  const channelId = await directory.channelId(to);
  for await (const each of messagesSince((request) => requests.once(request), channelId, requests.discordTime(since))) {
    if (await matches(each)) return each.id;
  }
  return undefined;
}
