// Looks up Slack's users and conversations, which events name only by id, and remembers the latest.
import { DAY, HOUR } from '@kith/contracts';
import type { Address } from '../platform.ts';
import { Recent } from '../recent.ts';
import { isRefusal } from '../retries.ts';
import { type Call, SlackRefusal } from './api.ts';

export interface Member {
  id: string;
  name: string;
  isBot: boolean;
  /** The app that a bot belongs to. */
  appId?: string | undefined;
}

/** A direct chat has a `user`, and any other conversation a `name`. */
export interface Conversation {
  id: string;
  name?: string | undefined;
  user?: string | undefined;
}

export class Directory {
  readonly #members = new Recent<Member>(HOUR);
  readonly #conversations = new Recent<Conversation>(HOUR);
  readonly #directChannels = new Recent<string>(DAY);

  /** A user whom Slack does not describe is named by their id. */
  async member(call: Call, id: string): Promise<Member> {
    const known = this.#members.get(id);
    if (known) return known;
    const { user } = await call(({ users }) => users.info({ user: id })).catch((error) => {
      if (isRefusal(error)) return { user: undefined };
      throw error;
    });
    const name = user?.profile?.display_name || user?.profile?.real_name || user?.name || id;
    const isBot = user?.is_bot === true || id === 'USLACKBOT';
    return this.#members.set(id, { id, name, isBot, appId: user?.profile?.api_app_id });
  }

  async conversation(call: Call, id: string): Promise<Conversation> {
    const known = this.#conversations.get(id);
    if (known) return known;
    const { channel } = await call(({ conversations }) => conversations.info({ channel: id }));
    return this.remember({ ...channel, id });
  }

  remember({ id, name, user, is_im }: Conversation & { is_im?: boolean | undefined }): Conversation {
    if (is_im && user) this.#directChannels.set(user, id);
    return this.#conversations.set(id, is_im ? { id, user } : { id, name });
  }

  /** Lists the conversations that the bot is in. */
  async joined(call: Call): Promise<Conversation[]> {
    const found: Conversation[] = [];
    const query = { types: 'im,mpim,private_channel,public_channel', exclude_archived: true, limit: 200 };
    let cursor: string | undefined;
    do {
      const page = await call(({ users }) => users.conversations({ ...query, cursor }));
      for (const each of page.channels ?? []) if (each.id) found.push(this.remember({ ...each, id: each.id }));
      cursor = page.response_metadata?.next_cursor;
    } while (cursor);
    return found;
  }

  async channelOf(call: Call, address: Address): Promise<string> {
    if (address.kind === 'group') return address.channelId;
    const known = this.#directChannels.get(address.userId);
    if (known) return known;
    const { channel } = await call(({ conversations }) => conversations.open({ users: address.userId }));
    if (!channel?.id) throw new SlackRefusal('channel_not_found');
    return this.remember({ id: channel.id, is_im: true, user: address.userId }).id;
  }
}
