import type { Message } from '@kith/contracts';
import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { reader } from '../api/gateway.ts';

export interface Thread {
  /** Oldest first. */
  messages: Message[];
  hasEarlier: boolean;
}

/** How far back a thread goes: to the message `to`, and `more` messages beyond. With no `to`, it starts at the end. */
interface Reach {
  to: string | undefined;
  more: number;
}

const PAGE_SIZE = 50;
const LONG_PAGE_SIZE = 200;

async function readBack(id: string, { to, more }: Reach, signal: AbortSignal): Promise<Thread> {
  const query = { order: 'desc', limit: to ? LONG_PAGE_SIZE : more } as const;
  const newestFirst: Message[] = [];
  for await (const { data, nextCursor } of reader().pages('/v1/conversations/{id}/messages', { id, query, signal })) {
    newestFirst.push(...data);
    const index = newestFirst.findIndex((message) => message.id === to);
    const wanted = to && index < 0 ? Infinity : index + 1 + more;
    if (newestFirst.length >= wanted)
      return {
        messages: newestFirst.slice(0, wanted).reverse(),
        hasEarlier: newestFirst.length > wanted || !!nextCursor,
      };
  }
  return { messages: newestFirst.reverse(), hasEarlier: false };
}

/** Reads a conversation's latest messages, or all from a little before the message `target` on. */
export function useThread(
  id: string,
  target: string | undefined,
): { thread: UseQueryResult<Thread>; showEarlier(): void } {
  const [reach, setReach] = useState<Reach>({ to: target, more: target ? 5 : PAGE_SIZE });
  const thread = useQuery({
    queryKey: ['thread', id, reach],
    queryFn: ({ signal }) => readBack(id, reach, signal),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const oldest = thread.data?.messages[0]?.id;
  // A full thread is fixed at its oldest message, so that a new one does not push that out from under the reader.
  if (!reach.to && thread.data?.messages.length === PAGE_SIZE) setReach({ to: oldest, more: 0 });
  return { thread, showEarlier: () => setReach({ to: oldest, more: PAGE_SIZE }) };
}
