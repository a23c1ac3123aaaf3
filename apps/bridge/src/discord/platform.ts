// A bot on Discord.
import type { DiscordBot } from '@kith/contracts';
import type { Connect, Limits } from '../platform.ts';
import { edit, react, remove } from './changes.ts';
import { Directory } from './directory.ts';
import { toPlatformError } from './failure.ts';
import { Gateway } from './gateway.ts';
import { type Reading, readThreadStart } from './incoming.ts';
import { listen } from './listen.ts';
import { Requests } from './requests.ts';
import { findSent, send } from './send.ts';
import { isSnowflake } from './snowflake.ts';
import { Webhooks } from './webhooks.ts';

/** Discord takes 2,000 characters. Escaping can double a text, and a speaker's name of 80 may stand before it. */
const TEXT_LENGTH = 900;

const LIMITS: Limits = {
  textLength: TEXT_LENGTH,
  captionLength: TEXT_LENGTH,
  fileBytes: 10 * 1024 * 1024,
  directGapMs: 250,
  groupGapMs: 400,
  botGapMs: 25,
  // The indicator lasts ten seconds.
  typingRenewMs: 8000,
};

export const connect: Connect<DiscordBot> = (settings, log) => {
  const requests = new Requests(settings, log);
  const directory = new Directory(requests);
  const gateway = new Gateway(settings, requests, log);
  // It gets the bot's id from `identify`, which comes before any other call.
  const bot = { requests, directory, webhooks: new Webhooks(requests, log), botUserId: '' };
  const reading = (signal: AbortSignal): Reading => ({ ...bot, apiUrl: settings.apiUrl, signal });

  return {
    name: 'discord',
    limits: LIMITS,
    speaksAsCast: true,
    async identify(signal) {
      const { id, username } = await requests.once((api, options) => api.users.getCurrent(options), signal);
      bot.botUserId = id;
      return { botId: id, userId: id, name: username };
    },
    isUser: isSnowflake,
    listen(intake, signal) {
      bot.webhooks.forget();
      return listen({ reading: reading(signal), intake, gateway, settings, log });
    },
    send: (to, message) => send(bot, to, message),
    findSent: (to, message, since) => findSent(bot, to, message, since),
    edit: (to, messageId, text, speaker) => edit(bot, to, messageId, text, speaker),
    delete: (to, messageId) => remove(bot, to, messageId),
    react: (to, messageId, emoji) => react(bot, to, messageId, emoji),
    async showTyping(to, _kind, signal) {
      const channelId = await directory.channelId(to, signal);
      await requests.once((api, options) => api.channels.showTyping(channelId, options), signal);
    },
    threadStart: (address, signal) =>
      readThreadStart(reading(signal), address).catch((error: unknown) => {
        throw toPlatformError(error);
      }),
  };
};
