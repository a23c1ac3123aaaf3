// One bot on Slack, through Socket Mode and the Web API.
import type { SlackBot } from '@kith/contracts';
import type { ActionsBlock, ChatPostMessageArguments } from '@slack/web-api';
import { type Address, type Connect, type Limits, type Outgoing, PlatformError } from '../platform.ts';
import { SlackApi, unless } from './api.ts';
import { Arrivals } from './arrivals.ts';
import { Directory } from './directory.ts';
import { emojiNamed, nameOfEmoji } from './emoji.ts';
import { listen } from './listen.ts';
import { literalMessage } from './markup.ts';
import { pagesOf, type SlackMessage } from './messages.ts';
import { Uploads } from './uploads.ts';

const LIMITS: Limits = {
  textLength: 3000,
  captionLength: 3000,
  fileBytes: 1024 ** 3,
  directGapMs: 1000,
  groupGapMs: 1000,
  // Slack allows a workspace "several hundred" messages a minute.
  botGapMs: 200,
  // A bot cannot show that it is typing, so nothing is renewed.
  typingRenewMs: 60_000,
};

const SCOPES = [
  ...['channels', 'groups', 'im', 'mpim'].flatMap((family) => [`${family}:history`, `${family}:read`]),
  ...['files', 'reactions'].flatMap((family) => [`${family}:read`, `${family}:write`]),
  ...['chat:write', 'chat:write.customize', 'im:write', 'users:read'],
];

/** `findSent` looks this much further back, in case this machine's clock is ahead of Slack's. */
const SKEW_MS = 300_000;

function buttonsOf({ buttons }: Outgoing): ActionsBlock[] {
  if (!buttons) return [];
  const elements = (['approve', 'deny'] as const).map((action) => ({
    type: 'button' as const,
    action_id: action,
    value: buttons.callId,
    text: { type: 'plain_text' as const, text: buttons[action], emoji: false },
  }));
  return [{ type: 'actions', elements }];
}

const hasKey = ({ metadata, files }: SlackMessage, key: string): boolean =>
  metadata?.event_payload?.key === key || Boolean(files?.[0]?.name?.startsWith(`${key}-`));

export const connect: Connect<SlackBot> = (settings, log) => {
  const api = new SlackApi(settings, log);
  const directory = new Directory();
  const uploads = new Uploads(api);
  const channelOf = (address: Address): Promise<string> => directory.channelOf(api.once, address);
  let botUserId: string | undefined;

  return {
    name: 'slack',
    limits: LIMITS,
    speaksAsCast: true,
    isUser: (userId) => /^[UW][A-Z\d]+$/.test(userId),
    listen: (intake, signal) => listen({ api, directory, groups: settings.groups, intake, signal }),

    async identify(signal) {
      const call = api.onceUntil(signal);
      const {
        user_id: userId,
        bot_id: botId,
        response_metadata,
      } = await call(({ auth }) => auth.test()).catch((error: PlatformError) => {
        throw error.kind === 'later'
          ? error
          : new PlatformError('unusable', `The botToken is refused. ${error.message}`);
      });
      if (!userId || !botId) throw new PlatformError('unusable', "The botToken is not a bot's token");
      const missing = SCOPES.filter((scope) => response_metadata?.scopes?.includes(scope) === false);
      if (missing.length > 0) log.warn({ missing }, 'The Slack app lacks scopes. Add them, and install it again');
      const { name, appId } = await directory.member(call, userId);
      // With another app's token, the bot would hear that app's chats and be unable to answer in them.
      const [, listensAs] = /^xapp-\d+-(A[A-Z\d]+)-/.exec(settings.appToken) ?? [];
      if (appId && listensAs && appId !== listensAs)
        throw new PlatformError('unusable', `The botToken is of the app ${appId}, but the appToken is of another`);
      botUserId = userId;
      return { botId: userId, userId, name };
    },

    async send(to, message) {
      const { key, text, file, speaker } = message;
      const destination = {
        channel: await channelOf(to),
        thread_ts: to.threadId,
        username: speaker?.name,
        icon_url: speaker && settings.pictures?.[speaker.personaId],
      };
      if (file) return uploads.send(destination, message, file);
      const content = literalMessage(text);
      const post = {
        ...destination,
        ...content,
        blocks: [...content.blocks, ...buttonsOf(message)],
        mrkdwn: false,
        unfurl_links: false,
        unfurl_media: false,
        metadata: { event_type: 'kith_message', event_payload: { key } },
      };
      const { ts } = await api.once(({ chat }) => chat.postMessage(post as ChatPostMessageArguments));
      if (!ts) throw new PlatformError('later', 'Slack gave no id for a message');
      return ts;
    },

    async findSent(to, { key }, since) {
      const where = { channel: await channelOf(to), thread: to.threadId, since: Math.max(since - SKEW_MS, 0) };
      try {
        for await (const page of pagesOf(api.once, where)) {
          const found = page.find((message) => hasKey(message, key));
          if (found) return found.ts;
        }
        return undefined;
      } catch (error) {
        return unless('thread_not_found')(error);
      }
    },

    async edit(to, ts, text) {
      const channel = await channelOf(to);
      await api.once(({ chat }) => chat.update({ ...literalMessage(text), channel, ts }));
    },

    async delete(to, ts) {
      const channel = await channelOf(to);
      await api.once(({ chat }) => chat.delete({ channel, ts })).catch(unless('message_not_found'));
    },

    // Slack lets a bot add any number of reactions, so its earlier ones are read and taken back.
    async react(to, timestamp, emoji) {
      const name = emoji === null ? null : nameOfEmoji(emoji);
      if (name === undefined) throw new PlatformError('refused', 'Slack has no such emoji');
      const target = { channel: await channelOf(to), timestamp };
      botUserId ??= (await api.once(({ auth }) => auth.test())).user_id;
      const { message } = await api.once(({ reactions }) => reactions.get({ ...target, full: true }));
      if (name) await api.once(({ reactions }) => reactions.add({ ...target, name })).catch(unless('already_reacted'));
      for (const { name: old, users } of message?.reactions ?? []) {
        if (!old || !users?.includes(botUserId ?? '') || (name && emojiNamed(old) === emojiNamed(name))) continue;
        await api.once(({ reactions }) => reactions.remove({ ...target, name: old })).catch(unless('no_reaction'));
      }
    },

    async threadStart(address, signal) {
      if (!address.threadId) return undefined;
      const arrivals = new Arrivals(api, directory, api.onceUntil(signal));
      return arrivals.threadStart(await channelOf(address), address.threadId);
    },
  };
};
