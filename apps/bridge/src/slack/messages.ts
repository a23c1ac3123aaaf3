// Slack's messages, as its events and its history have them, and the calls that read the history.
import type { Call } from './api.ts';

export interface SlackFile {
  id?: string;
  file_access?: string;
  /** Who uploaded it. Anyone who sees a file can share it again. */
  user?: string;
  name?: string;
  mimetype?: string;
  subtype?: string;
  size?: number;
  is_external?: boolean;
  url_private?: string;
  url_private_download?: string;
}

export interface SlackMessage {
  ts: string;
  subtype?: string;
  user?: string;
  bot_id?: string;
  username?: string;
  text?: string;
  thread_ts?: string;
  latest_reply?: string;
  edited?: { ts: string };
  files?: SlackFile[];
  attachments?: {
    is_share?: boolean;
    is_msg_unfurl?: boolean;
    author_name?: string;
    text?: string;
    files?: SlackFile[];
  }[];
  metadata?: { event_payload?: { key?: string } };
}

const PAGE = 200;
/** Slack's retries of an event are over after this long. */
export const RETRIES_MS = 600_000;

/** A `ts` is a message's id in its channel, and also its time in seconds. */
export const timeOf = (ts: string | undefined): number => Math.floor(Math.round(Number(ts ?? 0) * 1e6) / 1000);

/** The first message of a thread has a `thread_ts` too, but is in the channel. */
export const threadOf = ({ ts, thread_ts }: SlackMessage): string | undefined =>
  thread_ts === ts ? undefined : thread_ts;

/** Reads a channel from its newest message back, or a thread from its first message on. */
export async function* pagesOf(
  call: Call,
  { channel, thread, since }: { channel: string; thread?: string | undefined; since?: number },
): AsyncGenerator<SlackMessage[]> {
  const oldest = since === undefined ? undefined : (since / 1000).toFixed(6);
  let cursor: string | undefined;
  do {
    const query = { channel, oldest, cursor, limit: PAGE, include_all_metadata: true };
    const page = await call<{ messages?: unknown[]; response_metadata?: { next_cursor?: string } }>(
      ({ conversations }) => (thread ? conversations.replies({ ...query, ts: thread }) : conversations.history(query)),
    );
    yield (page.messages ?? []) as SlackMessage[];
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
}

/** Reads one message. `conversations.history` would not find one that is in a thread. */
export async function readMessage(call: Call, channel: string, ts: string): Promise<SlackMessage | undefined> {
  const { messages = [] } = await call(({ conversations }) => conversations.replies({ channel, ts, limit: 1 }));
  return (messages as SlackMessage[]).find((message) => message.ts === ts);
}
