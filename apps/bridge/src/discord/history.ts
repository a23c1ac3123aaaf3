import type { API, APIMessage } from '@discordjs/core';
import { idBefore, oldestFirst } from './snowflake.ts';

const PAGE = 100;

type Read = (
  request: (api: API, options: { signal: AbortSignal }) => Promise<APIMessage[]>,
) => Promise<APIMessage[] | undefined>;

/** Gives a channel's messages from a time on, oldest first. `read` decides what happens when a request fails. */
export async function* messagesSince(read: Read, channelId: string, since: number): AsyncGenerator<APIMessage> {
  for (let after = idBefore(since); ; ) {
    const query = { after, limit: PAGE };
    const page = (await read((api, options) => api.channels.getMessages(channelId, query, options))) ?? [];
    for (const message of page.sort(oldestFirst)) {
      after = message.id;
      yield message;
    }
    if (page.length < PAGE) return;
  }
}
