// Creating, editing and deleting the bot's messages, by itself or through a webhook.
import { z } from 'zod';
import type { ShownMessage } from '../imitation.ts';
import { render } from './markdown.ts';
import { CHANNEL, type Chat, FLAG, type Message, refuse, type Webhook } from './objects.ts';
import { tooFast } from './rate-limits.ts';
import type { BotState } from './state.ts';

const FILE_BYTES = 10 * 1024 * 1024;
const NONCE_MS = 120_000;

export const WebhookName = z
  .string()
  .trim()
  .min(1)
  .max(80)
  .refine((name) => !/clyde|discord|```|^(everyone|here)$/i.test(name));

const Button = z.object({
  type: z.literal(2),
  style: z.int().min(1).max(4),
  label: z.string().min(1).max(80),
  custom_id: z.string().min(1).max(100),
});

const Body = z.object({
  // The reference says that Discord may strip invalid characters and those that upset the layout, and lists none.
  content: z
    .string()
    .max(2000)
    .transform((content) => content.replace(/[\0\u202e\p{Surrogate}]/gu, '').trim())
    .default(''),
  nonce: z.string().max(25).optional(),
  enforce_nonce: z.boolean().optional(),
  username: WebhookName.optional(),
  flags: z.int().default(0),
  allowed_mentions: z
    .object({
      parse: z.string().array(),
      users: z.string().array(),
      roles: z.string().array(),
      replied_user: z.boolean(),
    })
    .partial()
    .optional(),
  message_reference: z
    .object({ message_id: z.string().regex(/^\d+$/), fail_if_not_exists: z.boolean().default(true) })
    .optional(),
  components: z
    .array(z.object({ type: z.literal(1), components: Button.array().min(1).max(5) }))
    .max(5)
    .optional(),
  attachments: z.array(z.object({ duration_secs: z.number(), waveform: z.base64().max(344) }).partial()).default([]),
});
type Body = z.infer<typeof Body>;

export interface Upload {
  name: string;
  type: string;
  bytes: Uint8Array;
}

export function parse<T>(schema: z.ZodType<T>, json: unknown): T {
  return schema.safeParse(json).data ?? refuse(50035);
}

function checkVoice(bot: BotState, chat: Chat, body: Body, files: Upload[]): void {
  if (chat.channel.guild_id && bot.denied.has('sendVoiceMessages')) refuse(50173);
  if (body.content || body.components?.length) refuse(50159);
  if (files.length !== 1 || !files[0]?.type.startsWith('audio/')) refuse(50160);
  if (body.attachments[0]?.duration_secs === undefined || !body.attachments[0].waveform) refuse(50161);
}

function check(bot: BotState, chat: Chat, body: Body, files: Upload[], webhook: Webhook | undefined): void {
  if (chat.shut) refuse(50007);
  if (chat.channel.type === CHANNEL.forum) refuse(webhook ? 220001 : 50008);
  if (chat.channel.thread_metadata?.locked) refuse(160005);
  if (chat.limitedUntil > Date.now()) throw tooFast(chat.limitedUntil - Date.now(), 'shared', 20016);
  if (!body.content && files.length === 0) refuse(50006);
  if (files.some(({ bytes }) => bytes.length > FILE_BYTES)) refuse(40005);
  if (chat.channel.guild_id && bot.blockedWords.some((word) => body.content.includes(word))) refuse(200000);
  if (webhook) return;
  bot.need('sendMessages', chat);
  if (body.flags & FLAG.voice) checkVoice(bot, chat, body, files);
  else if (files.length > 0) bot.need('attachFiles', chat);
  if (body.message_reference && chat.channel.guild_id && bot.denied.has('readMessageHistory')) refuse(160002);
}

/** Discord tells a file's type by its name. */
function fileKind(flags: number, { name }: Upload): 'photo' | 'voice' | 'document' {
  if (flags & FLAG.voice) return 'voice';
  return /\.(png|jpe?g|gif|webp)$/i.test(name) ? 'photo' : 'document';
}

/** A webhook has no nonce, no reply and no voice message, and Discord ignores those fields. */
export async function createMessage(
  bot: BotState,
  chat: Chat,
  { json, files }: { json: unknown; files: Upload[] },
  webhook?: Webhook,
): Promise<Message> {
  const body = parse(Body, json);
  check(bot, chat, body, files, webhook);
  const flags = body.flags & (FLAG.suppressEmbeds | FLAG.silent | (webhook ? 0 : FLAG.voice));
  const reference = webhook ? undefined : body.message_reference;
  const replyTo = chat.messages.find(({ id }) => id === reference?.message_id)?.id;
  if (reference?.fail_if_not_exists && !replyTo) refuse(50035);
  const nonce = webhook ? undefined : body.nonce;
  const name = body.username ?? webhook?.name ?? '';
  const author = webhook ? { id: webhook.id, username: name, global_name: null, bot: true } : bot.user;
  const buttons = body.components?.flatMap((row) => row.components) ?? [];
  const [file] = files;

  let message: Message | undefined;
  await bot.onSend(() => {
    message = nonce && body.enforce_nonce ? bot.nonces.get(nonce) : undefined;
    if (message && Date.now() - Date.parse(message.timestamp) < NONCE_MS) return;
    message = bot.post(chat, author, {
      type: replyTo ? 19 : 0,
      content: body.content,
      flags,
      components: body.components ?? [],
      attachments: files.map((one) => bot.attach(chat, one.name, one.type, one.bytes)),
      ...(webhook && { webhook_id: webhook.id, application_id: webhook.application_id }),
    });
    if (nonce) bot.nonces.set(nonce, message);
    const embeds = !(flags & FLAG.suppressEmbeds);
    const shown: ShownMessage = {
      id: message.id,
      place: chat.place,
      ...render(body.content, { allowed: body.allowed_mentions, embeds, isReply: replyTo !== undefined }),
      speaker: webhook && { name, picture: webhook.picture },
      file: file && { kind: fileKind(flags, file), bytes: file.bytes },
      replyTo,
      buttons: buttons.map(({ label }) => label),
      deleted: false,
      at: performance.now(),
    };
    bot.sent.set(message.id, { shown, customIds: buttons.map((button) => button.custom_id) });
    bot.shown.add(shown);
  });
  if (!message) throw new Error('The message was not accepted');
  return { ...message, nonce };
}

export function findMessage(chat: Chat, id: string): Message {
  return chat.messages.find((message) => message.id === id) ?? refuse(10008);
}

/** An edit's mentions are parsed anew, with no regard to what the first request allowed. */
export function editMessage(bot: BotState, chat: Chat, id: string, json: unknown, webhook?: Webhook): Message {
  const message = findMessage(chat, id);
  if (message.author.id !== (webhook ?? bot.user).id) refuse(webhook ? 10008 : 50005);
  if (chat.channel.thread_metadata?.archived) refuse(50083);
  if (message.flags & FLAG.voice) refuse(50162);
  const { content, components = message.components, allowed_mentions: allowed } = parse(Body, json);
  if (!content && message.attachments.length === 0) refuse(50006);
  Object.assign(message, { content, components, edited_timestamp: new Date().toISOString() });
  Object.assign(bot.sent.get(id)?.shown ?? {}, {
    ...render(content, { allowed, embeds: !(message.flags & FLAG.suppressEmbeds), isReply: false }),
    buttons: components.flatMap((row) => row.components.map(({ label }) => label)),
  });
  bot.announce('MESSAGE_UPDATE', chat, message);
  bot.acts.add({ type: 'edit', place: chat.place, messageId: id });
  return message;
}

/** The bot lacks Manage Messages, so it cannot itself delete what its webhook sent. */
export function deleteMessage(bot: BotState, chat: Chat, id: string, webhook?: Webhook): undefined {
  if (findMessage(chat, id).author.id !== (webhook ?? bot.user).id) refuse(webhook ? 10008 : 50013);
  bot.remove(chat, [id]);
  bot.acts.add({ type: 'delete', place: chat.place, messageId: id });
}

/** Answers an interaction that was deferred. Only an ephemeral answer stays between the bot and the user. */
export function followUp(bot: BotState, userId: string, json: unknown): object {
  const { content, flags, allowed_mentions: allowed } = parse(Body, json);
  if (!content) refuse(50006);
  const { text } = render(content, { allowed, embeds: false, isReply: false });
  if (flags & FLAG.ephemeral) bot.acts.add({ type: 'answer', userId, text });
  return { content, flags };
}
