import type { Page } from '@kith/contracts';
import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useState } from 'react';

interface Thread<M> {
  /** Oldest first. */
  messages: M[];
  hasEarlier: boolean;
}

export interface ThreadReading<M> {
  thread: UseQueryResult<Thread<M>>;
  showEarlier(): void;
}

/** Gives the pages of a conversation's messages, or of a room's. */
type ReadPages<M> = (request: {
  id: string;
  query: { order: 'desc'; limit: number };
  signal: AbortSignal;
}) => AsyncIterable<Page<M>>;

/** How far back a thread goes: to the message `to`, and `more` messages beyond. With no `to`, it starts at the end. */
interface Reach {
  to: string | undefined;
  more: number;
}

const PAGE_SIZE = 50;
const LONG_PAGE_SIZE = 200;

async function readBack<M extends { id: string }>(
  pages: ReadPages<M>,
  id: string,
  { to, more }: Reach,
  signal: AbortSignal,
): Promise<Thread<M>> {
  const query = { order: 'desc', limit: to ? LONG_PAGE_SIZE : more } as const;
  const newestFirst: M[] = [];
  for await (const { data, nextCursor } of pages({ id, query, signal })) {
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

/** Reads a chat's latest messages, or all from a little before the message `target` on. */
export function useThread<M extends { id: string }>(
  id: string,
  target: string | undefined,
  pages: ReadPages<M>,
): ThreadReading<M> {
  const [reach, setReach] = useState<Reach>({ to: target, more: target ? 5 : PAGE_SIZE });
  const thread = useQuery({
    queryKey: ['thread', id, reach],
    queryFn: ({ signal }) => readBack(pages, id, reach, signal),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const oldest = thread.data?.messages[0]?.id;
  // A full thread is fixed at its oldest message, so that a new one does not push that out from under the reader.
  if (!reach.to && thread.data?.messages.length === PAGE_SIZE) setReach({ to: oldest, more: 0 });
  return { thread, showEarlier: () => setReach({ to: oldest, more: PAGE_SIZE }) };
}
