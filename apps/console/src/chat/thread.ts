import type { KithEvent, Message, Page } from '@kith/contracts';

export type Line = Pick<Message, 'id' | 'clientId' | 'author' | 'kind' | 'text' | 'at' | 'turnId'> &
  Partial<Pick<Message, 'attachments' | 'status' | 'readAt'>>;

/** A message that the operator sent and the stream has not shown yet. */
export interface Outgoing {
  clientId: string;
  text: string;
  error?: string;
}

export interface Thread {
  lines: Line[];
  outgoing: Outgoing[];
  /**
   * The ids of read messages. They are kept apart from `lines`, since a receipt can arrive before its message's page.
   */
  read: ReadonlySet<string>;
  typing: boolean;
  /** The reason from the open turn's `turn.deferred` event, if there was one. */
  deferral: string | null;
  /** The cursor of the page of messages before `lines`. */
  earlier: string | null;
}

export type ThreadInput =
  | { type: 'latest' | 'earlier'; page: Page<Message> }
  | { type: 'event'; event: KithEvent }
  | { type: 'outgoing'; message: Outgoing }
  | { type: 'stored'; clientId: string };

export const NO_THREAD: Thread = {
  lines: [],
  outgoing: [],
  read: new Set(),
  typing: false,
  deferral: null,
  earlier: null,
};

function withLine(thread: Thread, line: Line): Thread {
  return thread.lines.some(({ id }) => id === line.id) ? thread : { ...thread, lines: [...thread.lines, line] };
}

function afterEvent(thread: Thread, { type, data, timestamp: at }: KithEvent): Thread {
  switch (type) {
    case 'message.received': {
      const { messageId: id, clientId, text, turnId } = data;
      // The event leaves out attachments, and only a message that has one can be without text.
      const attachments = text ? [] : [{ type: 'attachment' }];
      return withLine(thread, { id, clientId, text, attachments, turnId, at, author: 'user', kind: null });
    }
    case 'message.sent': {
      const { messageId: id, author, kind = null, text, turnId } = data;
      const typing = thread.typing && author !== 'persona';
      return withLine({ ...thread, typing }, { id, clientId: null, text, turnId, at, author, kind });
    }
    case 'message.read':
      return { ...thread, deferral: null, read: new Set([...thread.read, ...data.messageIds]) };
    case 'typing.started':
      return { ...thread, typing: true, deferral: null };
    case 'turn.deferred':
      return { ...thread, typing: false, deferral: data.reason };
    case 'turn.completed':
    case 'turn.failed':
      return { ...thread, typing: false, deferral: null };
    default:
      return thread;
  }
}

/** Merges in a page, which lists the newest message first and may overlap lines that came from the stream. */
function afterPage(thread: Thread, { data, nextCursor }: Page<Message>, keeps: (line: Line) => boolean): Thread {
  const ids = new Set(data.map(({ id }) => id));
  const later = thread.lines.filter((line) => !ids.has(line.id) && keeps(line));
  return { ...thread, earlier: nextCursor, lines: [...data.toReversed(), ...later] };
}

function applied(thread: Thread, input: ThreadInput): Thread {
  const others = (clientId: string): Outgoing[] => thread.outgoing.filter((one) => one.clientId !== clientId);
  switch (input.type) {
    case 'event':
      return afterEvent(thread, input.event);
    case 'latest':
      return afterPage(thread, input.page, ({ at }) => at >= (input.page.data[0]?.at ?? ''));
    case 'earlier':
      return afterPage(thread, input.page, () => true);
    case 'outgoing':
      return { ...thread, outgoing: [...others(input.message.clientId), input.message] };
    case 'stored':
      return { ...thread, outgoing: others(input.clientId) };
  }
}

export function nextThread(before: Thread, input: ThreadInput): Thread {
  const thread = applied(before, input);
  const outgoing = thread.outgoing.filter(({ clientId }) => !thread.lines.some((line) => line.clientId === clientId));
  return { ...thread, outgoing };
}
