import type { Conversation, KithEvent } from '@kith/contracts';
import { useReducer, useRef, useState } from 'react';
import { kith, report } from '../api/gateway.ts';
import { type Connection, useEvents } from '../api/use-events.ts';
import type { Load } from '../api/use-load.ts';
import { NO_THREAD, nextThread, type Outgoing, type Thread } from './thread.ts';

/** The user that the operator chats as. In anyone else's conversation they write as the operator. */
export const CONSOLE_USER = 'console';

const PAGE_SIZE = 50;

export interface LiveThread extends Load<Thread> {
  connection: Connection;
  send(message: Pick<Outgoing, 'text'> & Partial<Outgoing>): void;
  readEarlier(): Promise<void>;
}

// `randomUUID` is missing from a page that is served over plain HTTP to another machine.
const newClientId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

export function useThread({ id, personaId, userId }: Conversation, onEvent: (event: KithEvent) => void): LiveThread {
  const [thread, apply] = useReducer(nextThread, NO_THREAD);
  const [history, setHistory] = useState<{ read: boolean; error?: string }>({ read: false });
  // Messages are posted one after another, so that a burst keeps its order.
  const posting = useRef(Promise.resolve());

  async function read(cursor?: string): Promise<void> {
    const query = { order: 'desc', limit: PAGE_SIZE, cursor } as const;
    const page = await kith().request('get', '/v1/conversations/{id}/messages', { id, query });
    apply({ type: cursor ? 'earlier' : 'latest', page });
  }

  const reload = (): Promise<void> =>
    read().then(
      () => setHistory({ read: true }),
      (error: unknown) => setHistory({ read: false, error: report(error) }),
    );

  // The history is read once the stream is open, so that nothing falls between the two.
  const connection = useEvents(
    { conversationId: id },
    {
      onStart: reload,
      onEvent(event) {
        apply({ type: 'event', event });
        onEvent(event);
      },
    },
  );

  async function post({ text, clientId }: Outgoing): Promise<void> {
    if (userId === CONSOLE_USER) {
      await kith().request('post', '/v1/messages', { body: { personaId, userId, text, clientId } });
      return;
    }
    await kith().request('post', '/v1/conversations/{id}/messages', {
      id,
      body: { author: 'operator', text, clientId },
    });
    // The event of an operator's message carries no `clientId` to match it by.
    apply({ type: 'stored', clientId });
  }

  return {
    data: history.read ? thread : undefined,
    error: connection.error ?? history.error,
    reload,
    connection,
    readEarlier: () => read(thread.earlier ?? undefined),
    send({ text, clientId = newClientId() }) {
      const message = { text, clientId };
      apply({ type: 'outgoing', message });
      posting.current = posting.current
        .then(() => post(message))
        .catch((error: unknown) => apply({ type: 'outgoing', message: { ...message, error: report(error) } }));
    },
  };
}
