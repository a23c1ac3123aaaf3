// For Kith's own command line and MCP server. It is no part of `kith/client`.
import type { KithEvent, Message, Receipt } from '@kith/contracts';
import type { KithClient } from './index.ts';

type Watch = { personaId?: string; conversationId?: string; signal?: AbortSignal };

/**
 * Gives the first result of `look`, which runs after each event and each time the stream opens, so that nothing that
 * happened before is missed. Undefined on abort.
 */
export async function until<T>(
  kith: KithClient,
  watch: Watch,
  look: (event?: KithEvent) => Promise<T | undefined>,
): Promise<T | undefined> {
  const done = new AbortController();
  const signal = watch.signal ? AbortSignal.any([watch.signal, done.signal]) : done.signal;
  return new Promise<T | undefined>((resolve, reject) => {
    const check = (event?: KithEvent): Promise<void> =>
      look(event).then((result) => (result === undefined ? undefined : resolve(result)), reject);
    async function follow(): Promise<undefined> {
      for await (const event of kith.stream({ ...watch, signal, onConnection: (open) => open && check() }))
        await check(event);
    }
    follow().then(resolve, reject);
  }).finally(() => done.abort());
}

export interface Reply {
  state: 'completed' | 'failed' | 'pending';
  /** What has been said to the user in the message's turn, notices included. */
  messages: Message[];
  failure?: { code: string | null; detail: string | null };
}

/** The message itself and all that came after it, oldest first. */
async function since(kith: KithClient, { id, conversationId }: Receipt): Promise<Message[]> {
  const messages: Message[] = [];
  const query = { order: 'desc' } as const;
  for await (const message of kith.list('/v1/conversations/{id}/messages', { id: conversationId, query })) {
    messages.unshift(message);
    if (message.id === id) break;
  }
  return messages;
}

/** Goes by events, which every key may read. A turn that was retried has later ones. */
async function failureOf(kith: KithClient, conversationId: string, turnId: string): Promise<Reply['failure']> {
  let last: KithEvent | undefined;
  for await (const event of kith.list('/v1/events', { query: { conversationId, limit: 1000 } }))
    if ('turnId' in event.data && event.data.turnId === turnId) last = event;
  return last?.type === 'turn.failed' ? { code: last.data.code, detail: last.data.detail } : undefined;
}

async function replySoFar(kith: KithClient, receipt: Receipt, suspect: boolean): Promise<Reply> {
  const [own, ...later] = await since(kith, receipt);
  const turnId = own?.turnId ?? receipt.turnId;
  const messages = later.filter((message) => message.author !== 'user' && message.turnId === turnId);
  if (own?.status === 'settled') return { state: 'completed', messages };
  // Reading the events is spared for a message that is still unread: a turn seldom fails before that.
  const failure = (suspect || own?.status === 'read') && (await failureOf(kith, receipt.conversationId, turnId));
  return failure ? { state: 'failed', messages, failure } : { state: 'pending', messages };
}

/** Waits for the turn that settles a message. After `waitMs` or on abort, it gives what there is so far. */
export async function waitForReply(
  kith: KithClient,
  receipt: Receipt,
  waitMs: number,
  cancelled?: AbortSignal,
): Promise<Reply> {
  // Not `AbortSignal.timeout`: Node 20 collects one that only `AbortSignal.any` holds, and it then never fires.
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), waitMs);
  const signal = cancelled ? AbortSignal.any([cancelled, late.signal]) : late.signal;
  const ended = await until(kith, { conversationId: receipt.conversationId, signal }, async (event) => {
    if (event && event.type !== 'turn.completed' && event.type !== 'turn.failed') return undefined;
    const reply = await replySoFar(kith, receipt, event?.type === 'turn.failed');
    return reply.state === 'pending' ? undefined : reply;
  }).finally(() => clearTimeout(timer));
  return ended ?? replySoFar(kith, receipt, true);
}
