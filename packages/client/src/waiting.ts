// These functions wait for events on behalf of the command line and the MCP server. `kith/client` omits them.
import type { KithEvent, Message, Receipt } from '@kith/contracts';
import type { KithClient } from './index.ts';

type Watch = { personaId?: string; conversationId?: string; roomId?: string; signal?: AbortSignal };

/**
 * Gives the first result of `check`, which runs after each event and each time the stream opens, so that nothing that
 * happened before is missed. Undefined on abort.
 */
export async function until<T>(
  kith: KithClient,
  watch: Watch,
  check: (event?: KithEvent) => Promise<T | undefined>,
): Promise<T | undefined> {
  const done = new AbortController();
  const signal = watch.signal ? AbortSignal.any([watch.signal, done.signal]) : done.signal;
  return new Promise<T | undefined>((resolve, reject) => {
    const runCheck = (event?: KithEvent): Promise<void> =>
      check(event).then((result) => (result === undefined ? undefined : resolve(result)), reject);
    async function follow(): Promise<undefined> {
      for await (const event of kith.stream({ ...watch, signal, onConnection: (open) => open && runCheck() }))
        await runCheck(event);
    }
    follow().then(resolve, reject);
  }).finally(() => done.abort());
}

/** Runs `work` with a signal that aborts after `ms`, or when `cancelled` does. */
export function withDeadline<T>(
  ms: number,
  cancelled: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  // This avoids `AbortSignal.timeout`: Node 20 garbage-collects one that only `AbortSignal.any` refers to, and it then
  // never fires.
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), ms);
  const signal = cancelled ? AbortSignal.any([cancelled, timeout.signal]) : timeout.signal;
  return work(signal).finally(() => clearTimeout(timer));
}

export interface Reply {
  state: 'completed' | 'failed' | 'pending';
  /** What has been said to the user in the message's turn, notices included. */
  messages: Message[];
  /** The message itself, with any reaction that it drew. */
  sent?: Message | undefined;
  failure?: { code: string | null; detail: string | null };
}

/** Lists the posted message and all that came after it, oldest first. */
async function messagesSince(kith: KithClient, { id, conversationId }: Receipt): Promise<Message[]> {
  const messages: Message[] = [];
  const query = { order: 'desc' } as const;
  for await (const message of kith.list('/v1/conversations/{id}/messages', { id: conversationId, query })) {
    messages.unshift(message);
    if (message.id === id) break;
  }
  return messages;
}

/**
 * Finds why a turn failed. It reads events, since not every key may read turns, and goes by the turn's last event,
 * since a failed turn may have been retried.
 */
async function failureOf(kith: KithClient, conversationId: string, turnId: string): Promise<Reply['failure']> {
  let last: KithEvent | undefined;
  for await (const event of kith.list('/v1/events', { query: { conversationId, limit: 1000 } }))
    if ('turnId' in event.data && event.data.turnId === turnId) last = event;
  return last?.type === 'turn.failed' ? { code: last.data.code, detail: last.data.detail } : undefined;
}

async function replySoFar(
  kith: KithClient,
  receipt: Receipt,
  { checkFailure }: { checkFailure: boolean },
): Promise<Reply> {
  const [own, ...later] = await messagesSince(kith, receipt);
  const turnId = own?.turnId ?? receipt.turnId;
  const messages = later.filter((message) => message.author !== 'user' && message.turnId === turnId);
  if (own?.status === 'settled') return { state: 'completed', messages, sent: own };
  // A turn seldom fails before it reads its message, so until then the events are read only if the caller asks.
  const failure = (checkFailure || own?.status === 'read') && (await failureOf(kith, receipt.conversationId, turnId));
  return failure ? { state: 'failed', messages, failure } : { state: 'pending', messages };
}

/** Waits for the turn that settles a message. After `waitMs` or on abort, it gives what there is so far. */
export async function waitForReply(
  kith: KithClient,
  receipt: Receipt,
  waitMs: number,
  cancelled?: AbortSignal,
): Promise<Reply> {
  const ended = await withDeadline(waitMs, cancelled, (signal) =>
    until(kith, { conversationId: receipt.conversationId, signal }, async (event) => {
      if (event && event.type !== 'turn.completed' && event.type !== 'turn.failed') return undefined;
      const reply = await replySoFar(kith, receipt, { checkFailure: event?.type === 'turn.failed' });
      return reply.state === 'pending' ? undefined : reply;
    }),
  );
  return ended ?? replySoFar(kith, receipt, { checkFailure: true });
}
