// The webhooks through which a cast speaks. A message can set its name, but a picture that has no public address must
// be the webhook's own. So there is a webhook for each picture, and its name says which.
import { createHash } from 'node:crypto';
import { type APIWebhook, RESTJSONErrorCodes as Code } from '@discordjs/core';
import type { Log } from '@kith/contracts';
import type { Speaker } from '../platform.ts';
import { KeyedQueue } from '../queue.ts';
import { hasCode } from './failure.ts';
import type { Requests } from './requests.ts';

/** A channel can have 15 webhooks, and this leaves some for others. */
const MOST_OWN = 10;
/** How long a channel without a usable webhook is left alone before the next try. */
const RECHECK_MS = 60_000;
const NAME_LENGTH = 80;
const PLAIN = 'Kith';

export interface Webhook {
  id: string;
  token: string;
  name: string;
}

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** Makes a name that Discord takes. A hair space breaks each word that it forbids, and is hard to see. */
export function shownName(name: string): string {
  const allowed = name
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/c(?=lyde)|d(?=iscord)|`(?=``)|^e(?=veryone$)|^h(?=ere$)/gi, '$&\u200a');
  return (
    allowed
      .slice(0, NAME_LENGTH)
      .replace(/[\ud800-\udbff]$/, '')
      .trim() || PLAIN
  );
}

export class Webhooks {
  /** The bot's webhooks in each channel, with the one that was used last at the end. */
  readonly #own = new Map<string, Webhook[]>();
  readonly #unusableUntil = new Map<string, number>();
  readonly #badPictures = new Set<string>();
  readonly #channels = new KeyedQueue();
  #applicationId: string | undefined;

  constructor(
    private readonly requests: Requests,
    private readonly log: Log,
  ) {}

  /**
   * Runs `use` with a webhook that has the speaker's picture, and keeps that picture meanwhile. It gives undefined if
   * the bot can have no webhook in the channel.
   */
  as<T>(channelId: string, speaker: Speaker, use: (webhook: Webhook) => Promise<T>): Promise<T | undefined> {
    const attempt = async (): Promise<T | undefined> => {
      const webhook = await this.#prepare(channelId, speaker);
      return webhook && use(webhook);
    };
    return this.#channels.run(channelId, async () => {
      if ((this.#unusableUntil.get(channelId) ?? 0) > Date.now()) return undefined;
      try {
        return await attempt().catch((error: unknown) => {
          // Someone has deleted the webhook, moved it or reset its token. Nothing was sent.
          if (!hasCode(error, Code.UnknownWebhook, Code.InvalidWebhookToken, Code.UnknownChannel)) throw error;
          this.#own.delete(channelId);
          return attempt();
        });
      } catch (error) {
        if (!hasCode(error, Code.MissingPermissions)) throw error;
        return this.#doWithout(channelId, 'The bot lacks the Manage Webhooks permission');
      }
    });
  }

  /** Forgets the webhooks, which another process may have changed while it ran the bot. */
  forget(): void {
    this.#own.clear();
  }

  /** Gives the bot's webhook of this id, if it still has it. */
  async find(channelId: string, webhookId: string): Promise<Webhook | undefined> {
    const own = await this.#list(channelId).catch((error: unknown) => {
      if (hasCode(error, Code.MissingPermissions)) return [];
      throw error;
    });
    return own.find(({ id }) => id === webhookId);
  }

  async #list(channelId: string): Promise<Webhook[]> {
    const known = this.#own.get(channelId);
    if (known) return known;
    this.#applicationId ??= (await this.requests.once((api) => api.applications.getCurrent())).id;
    const all = await this.requests.once((api) => api.channels.getWebhooks(channelId));
    const own = all.filter((each) => each.application_id === this.#applicationId && each.token).map(toWebhook);
    this.#own.set(channelId, own);
    return own;
  }

  async #prepare(channelId: string, speaker: Speaker): Promise<Webhook | undefined> {
    const own = await this.#list(channelId);
    const ofPersona = `${PLAIN} ${digest(speaker.personaId)}`;
    const pictured = speaker.picture && `${ofPersona} ${digest(speaker.picture.version)}`;
    const name = pictured && !this.#badPictures.has(pictured) ? pictured : PLAIN;
    let webhook = own.find((each) => each.name === name);
    if (!webhook) {
      const avatar = name === PLAIN ? null : await loadAvatar(speaker);
      const outdated = own.find((each) => each.name.startsWith(ofPersona));
      try {
        if (avatar === undefined) return await this.#withoutPicture(channelId, speaker);
        webhook = await this.#make(channelId, own, outdated, { name, avatar });
      } catch (error) {
        if (!avatar || !hasCode(error, Code.InvalidFormBodyOrContentType, Code.RequestEntityTooLarge)) throw error;
        this.#badPictures.add(name);
        return this.#withoutPicture(channelId, speaker);
      }
    }
    if (!webhook) return this.#doWithout(channelId, 'The channel has no room for a webhook');
    const { id } = webhook;
    this.#own.set(channelId, [...own.filter((each) => each.id !== id), webhook]);
    return webhook;
  }

  #withoutPicture(channelId: string, { personaId, name }: Speaker): Promise<Webhook | undefined> {
    this.log.warn({ personaId }, "A persona's picture could not be put on a Discord webhook, so it speaks without");
    return this.#prepare(channelId, { personaId, name });
  }

  /** Makes a webhook, or changes the one that was used longest ago. */
  async #make(
    channelId: string,
    own: Webhook[],
    outdated: Webhook | undefined,
    fields: { name: string; avatar: string | null },
  ): Promise<Webhook | undefined> {
    if (!outdated && own.length < MOST_OWN) {
      try {
        return toWebhook(await this.requests.once((api) => api.channels.createWebhook(channelId, fields)));
      } catch (error) {
        if (!hasCode(error, Code.MaximumNumberOfWebhooksReached, Code.MaximumNumberOfWebhooksPerGuildReached)) {
          // The webhook may have been made all the same.
          this.#own.delete(channelId);
          throw error;
        }
      }
    }
    const reused = outdated ?? own[0];
    if (!reused) return undefined;
    // Until Discord answers, it is not known which picture the webhook has.
    reused.name = '';
    await this.requests.once((api) => api.webhooks.edit(reused.id, fields, { token: reused.token }));
    return { ...reused, name: fields.name };
  }

  #doWithout(channelId: string, reason: string): undefined {
    if (!this.#unusableUntil.has(channelId)) {
      this.log.warn(
        { channelId, reason },
        "The cast speaks as the bot in this channel, with each persona's name in front",
      );
    }
    this.#own.delete(channelId);
    this.#unusableUntil.set(channelId, Date.now() + RECHECK_MS);
  }
}

function toWebhook({ id, token, name }: APIWebhook): Webhook {
  return { id, token: token ?? '', name: name ?? '' };
}

/** Gives the picture as a data URI, or undefined if Kith does not give it now. */
async function loadAvatar({ picture }: Speaker): Promise<string | undefined> {
  const blob = await picture?.load().catch(() => undefined);
  return blob && `data:${blob.type};base64,${Buffer.from(await blob.arrayBuffer()).toString('base64')}`;
}
